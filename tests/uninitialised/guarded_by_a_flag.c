int main(int argc, __attribute__((unused)) char **argv)
{
    struct option {
        int is_set, value;
    } options[4];
    int sum = 0;
    for (int i = 0; i < 4; i++) {
        options[i].is_set = i == argc;
        if (i == argc)
            options[i].value = 7;
    }
    for (int i = 0; i < 4; i++)
        if (options[i].is_set && options[i].value == 7)
            sum++;
    return sum - 1;
}
