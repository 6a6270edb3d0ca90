// Rounding to 8 bits turns a gentle slope into terraces and a steep one into lumps. A blur undoes
// that, but one wide enough for a terrace would flatten real hills. So the image is blurred again
// and again, twice as widely each time (the "a trous" scheme), and each place takes the widest blur
// that would still round to the pixels around it.
//
// Saved worlds depend on every bit of the result, so all of it is done in whole numbers.
#include "recipe/image_dequantize.h"

#include "base/scalar.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    HALF_LEVEL = IMAGE_LEVEL / 2,
    // A limit of just half a level would leave a crease wherever the blur is a little off.
    MOVE_LIMIT = 3 * IMAGE_LEVEL / 4,
    WIDEST_STEP = 64, // of the blur, which evens out terraces of up to about twice this many pixels
    FULL_WEIGHT = 256,
    // A blur has no weight where it passes the half level by this much on average, in 16-bit
    // values.
    MISFIT_LIMIT = 6,
};

struct dequantizer {
    int width, height;
    const uint16_t *pixels;
    uint16_t *blurred, *spare, *result;

    // How well a blur fits is judged in square cells, which grow with it.
    int cell_shift; // a cell has 2 to this power pixels a side
    int columns, rows;
    uint32_t *misfits; // the sum over a cell's pixels
    uint16_t *weights;
};

// ---- Blurring.

// Halves round towards the middle value, so that repeated blurs neither raise nor lower the image.
static uint16_t blur_three(int before, int middle, int after) {
    int bend = before + after - 2 * middle;
    return (uint16_t)clamp_int(middle + (bend + (bend > 0 ? 1 : -1)) / 4, 0, UINT16_MAX);
}

static void blur_span(const uint16_t *values, ptrdiff_t count, ptrdiff_t reach,
                      uint16_t *restrict blurred) {
    for (ptrdiff_t i = 0; i < count; i++) {
        blurred[i] = blur_three(values[i - reach], values[i], values[i + reach]);
    }
}

// Blurs the first `step` values of a row or a column, whose values are `stride` apart. Beyond its
// end the line is turned about the point where a least-squares fit ends, so that a slope carries on
// as it was. The end value itself would not do, since it has its own rounding error.
static void blur_end(const uint16_t *line, ptrdiff_t stride, int length, int step,
                     uint16_t *blurred) {
    assert(2 * step <= length);
    int64_t count = min_int(4 * step, length), sum = 0;
    for (int64_t i = 0; i < count; i++) {
        sum += (4 * count - 2 - 6 * i) * line[i * stride];
    }
    int fitted = step ? (int)(sum / (count * (count + 1))) : 0;
    for (int i = 0; i < step; i++) {
        int pivot = fitted + (line[0] - fitted) * i / step; // a sudden change would leave a seam
        blurred[i * stride] = blur_three(2 * pivot - line[(step - i) * stride], line[i * stride],
                                         line[(i + step) * stride]);
    }
}

// An axis that is too short for the step is left alone.
static void blur(const struct dequantizer *work, int step) {
    int width = work->width, height = work->height;
    int step_x = 2 * step <= width ? step : 0, step_y = 2 * step <= height ? step : 0;
    for (int y = 0; y < height; y++) {
        const uint16_t *row = work->blurred + y * width;
        uint16_t *spare = work->spare + y * width;
        blur_end(row, 1, width, step_x, spare);
        blur_span(row + step_x, width - 2 * step_x, step_x, spare + step_x);
        blur_end(row + width - 1, -1, width, step_x, spare + width - 1);
    }
    int reach = step_y * width, last_row = (height - 1) * width;
    blur_span(work->spare + reach, width * height - 2 * reach, reach, work->blurred + reach);
    for (int x = 0; x < width; x++) {
        blur_end(work->spare + x, width, height, step_y, work->blurred + x);
        blur_end(work->spare + last_row + x, -width, height, step_y, work->blurred + last_row + x);
    }
}

// ---- Judging a blur.

static int cell_count(int pixel_count, int cell_shift) {
    return ((pixel_count - 1) >> cell_shift) + 1;
}

static void sum_misfits(struct dequantizer *work, int cell_shift) {
    work->cell_shift = cell_shift;
    work->columns = cell_count(work->width, cell_shift);
    work->rows = cell_count(work->height, cell_shift);
    memset(work->misfits, 0, sizeof *work->misfits * (size_t)(work->columns * work->rows));
    for (int y = 0, i = 0; y < work->height; y++) {
        uint32_t *cells = work->misfits + (y >> cell_shift) * work->columns;
        for (int x = 0; x < work->width; x++, i++) {
            int misfit = abs(work->blurred[i] - work->pixels[i]) - HALF_LEVEL;
            cells[x >> cell_shift] += (uint32_t)max_int(0, misfit);
        }
    }
}

// A cell's weight comes from the misfit in it and in the eight around it. False if all are 0.
static bool weigh_cells(const struct dequantizer *work) {
    bool has_weight = false;
    for (int row = 0; row < work->rows; row++) {
        for (int column = 0; column < work->columns; column++) {
            int64_t misfit = 0;
            for (int i = 0; i < 9; i++) {
                misfit +=
                    work->misfits[clamp_int(row + i / 3 - 1, 0, work->rows - 1) * work->columns +
                                  clamp_int(column + i % 3 - 1, 0, work->columns - 1)];
            }
            int64_t loss =
                (misfit * FULL_WEIGHT >> 2 * work->cell_shift) / (INT64_C(9) * MISFIT_LIMIT);
            work->weights[row * work->columns + column] =
                (uint16_t)max_int64(0, FULL_WEIGHT - loss);
            has_weight |= loss < FULL_WEIGHT;
        }
    }
    return has_weight;
}

// The weight of a column of cells at pixel row y, times a cell's side.
static int weight_at(const struct dequantizer *work, int column, int y) {
    int side = 1 << work->cell_shift;
    int row = (y + side / 2) >> work->cell_shift, share = (y + side / 2) & (side - 1);
    const uint16_t *weights = work->weights + clamp_int(column, 0, work->columns - 1);
    return weights[max_int(row - 1, 0) * work->columns] * (side - share) +
           weights[min_int(row, work->rows - 1) * work->columns] * share;
}

// Weights are interpolated between the cells' middles, so that the cells leave no seams.
static void blend_row(const struct dequantizer *work, int y) {
    int shift = work->cell_shift, side = 1 << shift;
    const uint16_t *pixels = work->pixels + y * work->width;
    const uint16_t *blurred = work->blurred + y * work->width;
    uint16_t *restrict result = work->result + y * work->width;
    int left = weight_at(work, 0, y);
    for (int column = 0; column <= work->columns; column++) {
        int right = weight_at(work, column, y);
        int start = column * side - side / 2, end = min_int(start + side, work->width);
        for (int x = max_int(start, 0); x < end; x++) {
            int weight = (left * side + (right - left) * (x - start)) >> 2 * shift;
            int value = result[x] + (blurred[x] - result[x]) * weight / FULL_WEIGHT;
            result[x] = (uint16_t)clamp_int(value, pixels[x] - MOVE_LIMIT, pixels[x] + MOVE_LIMIT);
        }
        left = right;
    }
}

const uint16_t *image_dequantize(const uint16_t *pixels, int width, int height,
                                 struct arena *arena) {
    enum { FIRST_CELL_SHIFT = 1 };
    assert(width > 0 && height > 0 && (int64_t)width * height <= INT32_MAX);
    size_t count = (size_t)width * (size_t)height;
    int most_cells = cell_count(width, FIRST_CELL_SHIFT) * cell_count(height, FIRST_CELL_SHIFT);
    struct arena scratch = arena_make(arena->allocator, 1 << 16);
    struct dequantizer work = {width, height, pixels};
    work.result = ARENA_TAKE(arena, uint16_t, count);
    work.blurred = ARENA_TAKE(&scratch, uint16_t, count);
    work.spare = ARENA_TAKE(&scratch, uint16_t, count);
    work.misfits = ARENA_TAKE(&scratch, uint32_t, most_cells);
    work.weights = ARENA_TAKE(&scratch, uint16_t, most_cells);
    bool has_memory = work.result && work.blurred && work.spare && work.misfits && work.weights;
    if (has_memory) {
        memcpy(work.result, pixels, count * sizeof *pixels);
        memcpy(work.blurred, pixels, count * sizeof *pixels);
    }
    for (int round = 0; has_memory && 1 << round <= WIDEST_STEP; round++) {
        blur(&work, 1 << round);
        sum_misfits(&work, FIRST_CELL_SHIFT + round);
        if (!weigh_cells(&work)) {
            break;
        }
        for (int y = 0; y < height; y++) {
            blend_row(&work, y);
        }
    }
    arena_destroy(&scratch);
    return has_memory ? work.result : NULL;
}
