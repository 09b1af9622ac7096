int main(int argc, __attribute__((unused)) char **argv)
{
    int unset, copies[2];
    copies[0] = unset + 1;
    copies[1] = argc;
    return copies[1] - 1;
}
