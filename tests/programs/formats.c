// expect-output: 8 -9000000000 44 65535 18446744073709551615 -3 after
// expect-output: 3.141590 1.00e+300 0.1 2.5 0x1.8p+0 -inf
// expect-output: 255 1234567890123 ff
// expect-output: 5: 4000000000 -5000000000 200 2.25 1e-300
#include <inttypes.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>

int main(void)
{
    printf("%zu %lld %hhu %hu %ju %td %s\n", sizeof(double), -9000000000LL, 300, -1, UINTMAX_MAX,
           (ptrdiff_t)-3, "after");
    volatile float half = 1.25F;
    printf("%f %.2e %g %.1Lf %a %f\n", 3.14159, 1e300, 0.1, (long double)(half * 2), 1.5,
           -INFINITY);
    uint8_t byte;
    sscanf("255", "%" SCNu8, &byte);
    printf("%" PRIu8 " %" PRIu64 " %" PRIx32 "\n", byte, UINT64_C(1234567890123), (uint32_t)255);
    size_t size;
    long long wide;
    float narrow;
    double tiny;
    int count = sscanf("4000000000 -5000000000 200 2.25 1e-300", "%zu %lld %hhu %f %lf", &size,
                       &wide, &byte, &narrow, &tiny);
    printf("%d: %zu %lld %hhu %g %g\n", count, size, wide, byte, narrow, tiny);
}
