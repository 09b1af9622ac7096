int main(int argc, __attribute__((unused)) char **argv)
{
    int sum = 0;
    for (int n = 1; n < 6; n++) {
        int values[n * argc];
        values[n - 1] = n;
        sum += values[n - 1];
    }
    return sum - 15;
}
