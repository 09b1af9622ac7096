int main(int argc, __attribute__((unused)) char **argv)
{
    union {
        unsigned char low;
        unsigned whole;
    } value;
    value.low = argc;
    return ((value.whole + 3) * 5 & 0xFF) != 20;
}
