/* Blurs in.ppm, and writes it as out.bmp and out.png. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_NO_SIMD
#include <stb_image.h>
#include <stb_image_write.h>

int main(void)
{
    int width, height, channels;
    unsigned char *pixels = stbi_load("in.ppm", &width, &height, &channels, 3);
    if (!pixels)
        return 1;
    for (int i = 0; i < 3 * width * (height - 1) - 3; i++)
        pixels[i] = (2 * pixels[i] + pixels[i + 3] + pixels[i + 3 * width]) / 4;
    printf("%d %d\n", stbi_write_bmp("out.bmp", width, height, 3, pixels),
           stbi_write_png("out.png", width, height, 3, pixels, 0));
    stbi_image_free(pixels);
}
