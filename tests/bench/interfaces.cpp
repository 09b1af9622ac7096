// The same for C++.
#include <vector>

#include <stdio.h>

#define REGISTER(address) (*(volatile unsigned *)(address))

static void news()
{
    for (int i = 0; i < COUNT; i++) {
        int *volatile one = new int;
        delete one;
    }
}

static void push_backs()
{
    std::vector<int> all;
    for (int i = 0; i < COUNT; i++)
        all.push_back(i);
}

static void throws()
{
    for (volatile int i = 0; i < COUNT; i = i + 1) {
        try {
            throw 1;
        } catch (int) {
        }
    }
}

static void row(const char *name, void (*work)())
{
    unsigned before = REGISTER(0x40000004);
    work();
    printf("%s %u\n", name, (before - REGISTER(0x40000004)) * 40 >> SHIFT);
}

int main()
{
    row("new_and_delete", news), row("push_back", push_backs), row("throw", throws);
}
