// expect: uninitialised-read
int main(int argc, __attribute__((unused)) char **argv)
{
    int status;
    if (argc > 5)
        status = 1;
    return status;
}
