int main(int argc, __attribute__((unused)) char **argv)
{
    struct {
        unsigned a : 3, b : 5, c : 9;
    } bits;
    bits.b = argc;
    if (bits.b != 1)
        return 1;
    bits.a = 2;
    return bits.a - 2;
}
