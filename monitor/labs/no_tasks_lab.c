/* The tasks lab, for an image in which a program or its firmware may have its own use for PendSV.
 */
#include "monitor/labs/lab.h"

const struct lab tasks_lab = {
    "tasks", TASKS_QUESTION,
    .lesson = "this lab needs a board with the `task` capability, and a monitor with no program"};
