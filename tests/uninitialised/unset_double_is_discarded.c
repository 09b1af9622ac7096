int main(int argc, __attribute__((unused)) char **argv)
{
    double unset, values[2];
    values[0] = unset * 2 + 1;
    values[1] = argc * 1.5;
    return values[1] < 1;
}
