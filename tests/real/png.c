/* Encodes a picture as PNG with stb, and decodes it again. */
#include <stdio.h>
#include <stdlib.h>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_THREAD_LOCALS
#include <stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

enum {
    SIDE = 64,
    BYTES = SIDE * SIDE * 3
};

static unsigned hash(const unsigned char *bytes, int count)
{
    unsigned value = 2166136261U;
    for (int i = 0; i < count; i++)
        value = (value ^ bytes[i]) * 16777619U;
    return value;
}

int main(void)
{
    unsigned char *pixels = malloc(BYTES); // @allocated
    for (int i = 0; i < BYTES; i++)
        pixels[i] = (unsigned char)((i / 3 % SIDE) * (i / 3 / SIDE) / (i % 3 + 2) ^ i / 97);
    int size, width, height, channels;
    unsigned char *file = stbi_write_png_to_mem(pixels, 0, SIDE, SIDE, 3, &size);
    unsigned char *decoded = stbi_load_from_memory(file, size, &width, &height, &channels, 3);
    printf("%d bytes %08x, %dx%d, %s\n", size, hash(file, size), width, height,
           memcmp(pixels, decoded, BYTES) == 0 ? "same" : "different");
    free(file);
    free(decoded);
    free(pixels); // @freed
#ifdef PLANTED
    return pixels[0]; // @access
#endif
    return 0;
}
