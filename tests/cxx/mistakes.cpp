// `run NAME wrong` makes the mistake of the line that is marked with NAME, and `right` does not.
#include <cstdlib>
#include <cstring>
#include <vector>

static bool wrong;
static int *volatile escaped;
static volatile int sink;

template <typename T> static T unknown(T value)
{
    __asm__ volatile("" : "+r"(value) : : "memory");
    return value;
}

struct Base {
    int a;
};

struct Derived : Base {
    int b;
};

struct Counted {
    ~Counted()
    {
        sink = 1;
    }
};

static void array()
{
    int *p = unknown(new int[4]);
    if (wrong)
        delete p; // array: alloc-dealloc-mismatch
    else
        delete[] p;
}

static void objects()
{
    Counted *p = unknown(new Counted[4]);
    if (wrong)
        delete p; // objects: alloc-dealloc-mismatch
    else
        delete[] p;
}

static void single()
{
    int *p = unknown(new int);
    if (wrong)
        delete[] p; // single: alloc-dealloc-mismatch
    else
        delete p;
}

static void freed()
{
    int *p = unknown(new int);
    if (wrong)
        std::free(p); // freed: alloc-dealloc-mismatch
    else
        delete p;
}

static void grown()
{
    void *p = unknown(wrong ? new char[4] : std::malloc(4));
    std::free(std::realloc(p, 8)); // grown: alloc-dealloc-mismatch
}

static void deleted()
{
    char *p = unknown(static_cast<char *>(std::calloc(1, 1)));
    if (wrong)
        delete p; // deleted: alloc-dealloc-mismatch
    else
        std::free(p);
}

static void base()
{
    Derived *p = unknown(new Derived);
    if (wrong)
        delete static_cast<Base *>(p); // base: alloc-dealloc-mismatch
    else
        delete p;
}

static void reserved()
{
    std::vector<int> v;
    v.reserve(8);
    v.resize(wrong ? 3 : 4);
    unknown(v.data())[3] = 1; // reserved: container-overflow
}

static void popped()
{
    std::vector<int> unset;
    unset.reserve(4);
    unset.resize(3);
    std::vector<int>(unset).clear();
    std::vector<char> v(7), next(7);
    v.resize(wrong ? 2 : 3);
    next = std::vector<char>();  /* a free looks at the block before its own */
    sink = unknown(v.data())[2]; // popped: container-overflow
}

__attribute__((noinline)) static void dive(int depth)
{
    int local[3] = {}, grows[unknown(2)];
    escaped = unknown(&grows[0]), escaped = unknown(&local[0]);
    if (!depth)
        throw 1;
    dive(depth - 1);
}

__attribute__((noinline)) static void fill_the_stack()
{
    char wide[unknown(300)];
    std::memset(wide, 1, unknown(sizeof wide));
    sink = *unknown(&wide[0]);
}

static void thrown()
{
    char live[unknown(4)];
    try {
        dive(2);
    } catch (int) {
        fill_the_stack();
    }
    unknown(&live[0])[3 + wrong] = 0; // thrown: stack-buffer-overflow
}

static void unwound()
{
    try {
        dive(0);
    } catch (int) {
        if (wrong)
            sink = *escaped; // unwound: stack-use-after-return
    }
}

static void moved()
{
    std::vector<int> v(1);
    int *first = v.data();
    v.push_back(2);
    sink = *unknown(wrong ? first : v.data()); // moved: heap-use-after-free
}

#define CASE(name)                                                                                 \
    if (!std::strcmp(argv[1], #name))                                                              \
    unknown(name)()

int main(int, char **argv)
{
    wrong = argv[2][0] == 'w';
    CASE(array);
    CASE(objects);
    CASE(single);
    CASE(freed);
    CASE(grown);
    CASE(deleted);
    CASE(base);
    CASE(reserved);
    CASE(popped);
    CASE(thrown);
    CASE(unwound);
    CASE(moved);
}
