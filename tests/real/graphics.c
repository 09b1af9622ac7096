/* stb makes a noisy texture, scales it down, and compresses it. */
#include <stdio.h>
#include <stdlib.h>

#define STB_PERLIN_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_DXT_IMPLEMENTATION
#include <string.h>

#include <stb_dxt.h>
#include <stb_image_resize.h>
#include <stb_perlin.h>

int main(void)
{
    unsigned char *large = malloc(32 * 32 * 4), *small = malloc(16 * 16 * 4), block[16];
    unsigned sum = 0;
    for (int i = 0; i < 32 * 32 * 4; i++)
        large[i] =
            i % 16 ? (unsigned char)(i * 7)
                   : (unsigned char)(128 + 100 * stb_perlin_noise3((float)i / 9, 0.5F, 0, 0, 0, 0));
    stbir_resize_uint8(large, 32, 32, 0, small, 16, 16, 0, 4);
    for (int i = 0; i < 64 * 8; i++) {
        stb_compress_dxt_block(block, (i % 2 ? large : small) + i % 16 * 64, 1, STB_DXT_HIGHQUAL);
        sum = sum * 31 + block[i % 16];
    }
    printf("%u\n", sum);
    free(large), free(small);
    return 0;
}
