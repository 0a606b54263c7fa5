/* What sysfs tells of a card's identity. No file that is read here makes the kernel talk to the card. */
#pragma once

#include "common/model/device.h"

/* The addresses of the bridges above a card, from the root down, and then its own. Empty if sysfs lacks it.
 */
TextList card_sysfs_path(const char *address);
/* Fills the members of `device->card` that are still empty, from the card at its PCI address. */
void card_sysfs_identify(Device *device);
