/* stb packs rectangles into a sheet, and follows which cells of a grid are connected. */
#include <stdio.h>
#include <stdlib.h>

#define STB_RECT_PACK_IMPLEMENTATION
#define STB_CONNECTED_COMPONENTS_IMPLEMENTATION
#define STBCC_GRID_COUNT_X_LOG2 6
#define STBCC_GRID_COUNT_Y_LOG2 6
#include <stb_connected_components.h>
#include <stb_rect_pack.h>

int main(void)
{
    enum {
        COUNT = 300,
        SIDE = 64
    };
    stbrp_context context;
    stbrp_node *nodes = malloc(512 * sizeof *nodes);
    stbrp_rect *rectangles = calloc(COUNT, sizeof *rectangles);
    for (int i = 0; i < COUNT; i++)
        rectangles[i].w = 3 + i % 23, rectangles[i].h = 3 + i / 23;
    stbrp_init_target(&context, 512, 512, nodes, 512);
    unsigned sum = (unsigned)stbrp_pack_rects(&context, rectangles, COUNT);

    unsigned char *cells = calloc(SIDE, SIDE);
    stbcc_grid *grid = calloc(1, stbcc_grid_sizeof());
    stbcc_init_grid(grid, cells, SIDE, SIDE);
    for (int i = 0; i < COUNT; i++) {
        stbcc_update_grid(grid, rectangles[i].x % SIDE, (rectangles[i].y + i) % SIDE, 1);
        sum = sum * 3 + (unsigned)stbcc_query_grid_node_connection(grid, 1, 1, i % SIDE, SIDE - 1);
    }
    printf("%u\n", sum);
    free(nodes), free(rectangles), free(cells), free(grid);
    return 0;
}
