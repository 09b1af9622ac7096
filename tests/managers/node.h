#pragma once

#include <assert.h>
#include <cordon.h>
#include <stdlib.h>
#include <string.h>

struct node {
    struct node *next;
    char *name;
    int value;
};
CORDON_TYPE(node, CORDON_FIELD(node, next, node), CORDON_BYTES(node, name));
