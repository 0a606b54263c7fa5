/* Searches, by trials on the device, for the smallest case that still shows a fault. It sends each
 * improvement to the runner. */
#pragma once

#include "kernels/shrink/trial.h"

void shrink_case(const FailingCase *failing, Trials *trials);
