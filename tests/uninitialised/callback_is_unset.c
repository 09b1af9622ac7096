// expect: uninitialised-read
#include <stdlib.h>

int main(void)
{
    struct task {
        void (*run)(void);
    } *task = malloc(sizeof *task);
    task->run();
    free(task);
}
