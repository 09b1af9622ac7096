/* Exercise: add one assignment, so that counts alone free both objects. */
#include <cordon.h>

struct peer {
    struct peer *other;
};
CORDON_TYPE(peer, CORDON_FIELD(peer, other, peer));

int main(void)
{
    struct peer *root = NULL;
    CORDON_ROOT(root);
    CORDON_RC_SET(root, CORDON_RC_NEW(peer));
    CORDON_RC_SET(root->other, CORDON_RC_NEW(peer));
    CORDON_RC_SET(root->other->other, root);
    return !CORDON_RC_SET(root, NULL);
}
