/* When a staircase's period is the number of compute units. Some devices need more than that:
 * - Only the largest group fills a unit, or none does (AMD under a 256-item cap, Intel). The
 *   probe counts with reads of one bank of local memory. A unit has one local memory, so a small
 *   group fills it; if only the largest does, the unit ids confirm its staircase. The FMA
 *   staircase then gives `items_per_step`, and the peak and the clock give the lanes.
 * - Groups go to a unit in batches (Mali, Intel). The batch is how far the time grows before it
 *   first levels off, and the probe counts in batches. The parameter `batch_groups` has the
 *   sizes.
 * - Shader engines differ in size (MI250X, MI300), so the time may step before every unit has a
 *   group. The count is then the number of unit ids seen, if the device is 85% to 110% of that
 *   many times faster than one unit.
 * - Kernels cannot read a unit id. If groups that draw their work from one counter are 0.8%
 *   faster than groups that do equal shares, the steps left units idle, and the count is
 *   inconclusive. So it is if noise could hide as much.
 * - An operating system shares up to eight CPUs among more threads. There are no steps, and a
 *   plain knee at both sizes counts instead. */
#pragma once

#include "core/error.h"
#include "core/probe_result.h"
#include "probes/saturation/step_fit.h"

/* Small groups share a unit at no cost, and a kernel that waits steps with residency. So a period
 * counts only if groups of twice the size keep it and take about twice as long.
 * Returns 0, with the reason, otherwise. */
uint64_t units_from_staircases(StepPoints single, StepPoints doubled, Error *why_not);

/* The count from a result's staircases, checked against its unit ids and its CPUs. */
uint64_t units_read(const ProbeResult *result, Error *why_not);

/* From a row of the series `idle_check`: whether it shows no idle unit beside the period's, though
 * noise could hide one. */
bool units_may_be_hidden(uint64_t period, double equal_us, double shared_us, double shared_low_us);

/* How many groups a unit has when a staircase of this period steps; 0 if that is no whole number.
 * Where shader engines differ in size, it steps while a few units are still idle. */
uint64_t units_groups_per_step(uint64_t period, uint64_t units);

/* The groups that each point of the named staircase is a multiple of; at least 1. */
uint64_t staircase_batch(const ProbeResult *result, const char *series);

/* The fit to its fastest times for each group of a batch, against the batches. */
StepFit staircase_fit(const ProbeResult *result, const char *series);

/* What the driver's count is of, if it rightly differs from this one; to free(), or NULL. */
char *units_reported_note(const ProbeResult *result, double units, double items_per_step);

/* Whether the unit is one of RDNA's work-group processors. */
bool units_are_processors(const ProbeResult *result, double items_per_step);
