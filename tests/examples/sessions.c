/* A server that frees each request, and forgets a session now and then. */
#include <stdlib.h>

struct session {
    struct session *next;
    char *name;
};

static struct session *sessions;

static struct session *open_session(void)
{
    struct session *session = calloc(1, sizeof *session);
    session->name = calloc(1, 40);
    return session;
}

int main(void)
{
    sessions = open_session();
    for (int i = 0; i < 150; i++) {
        char *request = malloc(16 + i * 7 % 90);
        if (i % 50 == 20)
            sessions->next = open_session(); /* the last one is still there */
        free(request);
    }
    return 0;
}
