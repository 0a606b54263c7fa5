/* The specification's rules for turning pixels into colours and back. A colour has four components: red,
 * green, blue and alpha. */
#pragma once

#include "kernels/harness/check.h"

enum { COMPONENTS = 4, ALPHA = 3 };
extern const char *const component_names[COMPONENTS];

/* Stands for the pixel outside the image that CLK_ADDRESS_CLAMP gives. */
#define BORDER SIZE_MAX

/* Random bits, and among them each type's special values. */
void pixels_randomise(Buffer *image, CaseContext *context);
/* Whether the format holds the component, which otherwise reads as 0, or as 1 if it is alpha. */
bool pixels_have(ImageFormat format, unsigned component);
/* The exact value of a component. */
double pixels_value(const Buffer *image, size_t pixel, unsigned component);
/* Expects element `index` of a buffer of the image's colour type to be a read of that component. */
void pixels_expect_read(Case *test, const CaseContext *context, Comparison *comparison, size_t index,
                        const Buffer *image, size_t pixel, unsigned component);

/* A colour to store, as the bits of its components. With `beyond`, some are out of the format's range. */
void pixels_draw_colour(CaseContext *context, ImageFormat format, bool beyond, uint32_t colour[COMPONENTS]);
/* Expects nothing of the image to change but what pixels_expect_stored names. */
Comparison *pixels_expect_image(Case *test, const Buffer *image);
void pixels_expect_stored(Case *test, const CaseContext *context, Comparison *comparison, size_t pixel,
                          const uint32_t colour[COMPONENTS]);
