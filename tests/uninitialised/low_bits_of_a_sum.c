int main(int argc, char **argv)
{
    union {
        unsigned char low;
        unsigned whole;
    } value;
    value.low = argc;
    return ((value.whole + 3) * 5 & 0xFF) != 20;
}
