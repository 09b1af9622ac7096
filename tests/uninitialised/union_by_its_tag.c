int main(int argc, __attribute__((unused)) char **argv)
{
    struct item {
        int is_text;
        union {
            char letter;
            double number;
        } as;
    } a, b;
    a.is_text = argc;
    a.as.letter = 'x';
    b = a;
    return b.is_text ? b.as.letter != 'x' : b.as.number > 0;
}
