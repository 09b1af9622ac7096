int main(void)
{
    struct mixed {
        char tag;
        int value;
    } a, b;
    a.tag = 1;
    a.value = 2;
    b = a;
    return b.tag + b.value - 3;
}
