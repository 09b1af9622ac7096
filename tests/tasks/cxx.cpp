// Each task has its own exceptions and strings, and a static is initialised once, for all.
// boards: mps2-an385 nucleo-f401re
#include <cassert>
#include <cordon.h>
#include <exception>
#include <string>
#include <vector>

static int rethrow(void *number)
{
    try {
        try {
            throw *static_cast<int *>(number);
        } catch (int) {
            cordon_yield();
            throw;
        }
    } catch (int caught) {
        return caught;
    }
}

static int initialisations;

static std::vector<int> slow_table()
{
    initialisations++;
    cordon_sleep(1);
    return std::vector<int>(200, 7);
}

static int outgrow(void *)
{
    static const std::vector<int> table = slow_table();
    assert(table[199] == 7 && !std::current_exception());
    std::string small(100, 'x');
    char *volatile array = new char[9];
    try {
        throw 1;
    } catch (int) {
        return static_cast<int>(std::string(1000, 'y').size()) + !array;
    }
}

int main()
{
    int one = 1, two = 2;
    cordon_task *first = cordon_spawn(rethrow, &one, nullptr);
    cordon_task *second = cordon_spawn(rethrow, &two, nullptr);
    assert(cordon_join(first).value == 1 && cordon_join(second).value == 2);

    cordon_task_options options = {"outgrow", 0, 600, 2};
    first = cordon_spawn(outgrow, nullptr, &options);
    second = cordon_spawn(outgrow, nullptr, &options);
    assert(cordon_join(first).reason == CORDON_OUT_OF_MEMORY);
    assert(cordon_join(second).reason == CORDON_OUT_OF_MEMORY);
    assert(initialisations == 1 && cordon_stats().allocated_blocks <= 2);
}
