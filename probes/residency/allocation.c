/* The rules are those of NVIDIA's cuda_occupancy.h, LLVM's AMDGPU target, Mesa and Intel's
 * compute-runtime. */
#include "probes/residency/allocation.h"

#include "core/alloc.h"
#include "core/integers.h"

enum {
    KIB = 1024
};

AllocationRules allocation_of_subgroups(void)
{
    return (AllocationRules){{{1, 0, 1, 1, 1, ALLOCATION_UNLIMITED, false}}, 1};
}

AllocationRules allocation_of_local_memory(void)
{
    const uint64_t capacity_step = (uint64_t)4 * KIB;

    /* NVIDIA's OpenCL adds a few bytes of its own, as many as align the kernel's array. */
    static const struct {
        uint64_t reserve;
        uint64_t granule;
    } KNOWN[] = {
        {0, 256},   {4, 256},       {16, 256},                  /* NVIDIA up to Turing */
        {KIB, 128}, {KIB + 4, 128}, {KIB + 16, 128},            /* NVIDIA from Ampere */
        {0, 512},   {0, 1024},      {0, 1280},       {0, 2048}, /* AMD */
    };

    AllocationRules rules = {.count = COUNT_OF(KNOWN)};
    for (size_t i = 0; i < rules.count; i++)
        rules.rules[i] = (AllocationRule){1,
                                          KNOWN[i].reserve,
                                          KNOWN[i].granule,
                                          capacity_step,
                                          capacity_step,
                                          ALLOCATION_UNLIMITED,
                                          false};

    /* Intel, up to Xe-HPG. */
    rules.rules[rules.count++] = (AllocationRule){
        1, 0, KIB, capacity_step, capacity_step, ALLOCATION_UNLIMITED, .doubles = true};
    return rules;
}

AllocationRules allocation_of_registers(uint64_t subgroup_size)
{
    /* A part is one scheduler's register file. Sizes are in words for a whole subgroup. */
    static const struct {
        uint64_t parts;
        uint64_t granule;
        uint64_t capacity;
    } KNOWN[] = {
        {4, 256, 16384}, /* NVIDIA, and AMD's GCN */
        {2, 256, 32768}, /* NVIDIA's P100 */
        {4, 256, 32768}, /* RDNA 1 */
        {4, 512, 32768}, /* CDNA 2 and later, RDNA 2, and the smaller chips of RDNA 3 */
        {4, 768, 49152}, /* the larger chips of RDNA 3, and RDNA 4 */
    };

    AllocationRules rules = {.count =
                                 subgroup_size == 32 || subgroup_size == 64 ? COUNT_OF(KNOWN) : 0};
    for (size_t i = 0; i < rules.count; i++) {
        uint64_t capacity = KNOWN[i].capacity / subgroup_size;
        rules.rules[i] = (AllocationRule){
            KNOWN[i].parts, 0, KNOWN[i].granule / subgroup_size, 1, capacity, capacity, false};
    }
    return rules;
}

static uint64_t allocated(AllocationRule rule, Requests requests)
{
    while (rule.doubles && rule.granule < requests.amount)
        rule.granule *= 2;
    return round_up(requests.amount + rule.reserve, rule.granule);
}

/* The least capacity that holds this many groups. */
static uint64_t capacity_for(AllocationRule rule, Requests requests, uint64_t groups)
{
    uint64_t in_each_part = divide_up(groups * requests.count, rule.parts);
    return min_u64(in_each_part, ALLOCATION_UNLIMITED) * allocated(rule, requests);
}

void allocation_narrow(AllocationRules *rules, Requests requests, GroupRange groups)
{
    size_t kept = 0;
    for (size_t i = 0; i < rules->count; i++) {
        AllocationRule rule = rules->rules[i];
        uint64_t least = round_up(capacity_for(rule, requests, groups.least), rule.capacity_step);
        rule.least_capacity = max_u64(rule.least_capacity, least);

        if (groups.most != ALLOCATION_UNLIMITED) {
            uint64_t most = capacity_for(rule, requests, groups.most + 1) - 1;
            rule.most_capacity = min_u64(rule.most_capacity, most - most % rule.capacity_step);
        }
        if (rule.least_capacity <= rule.most_capacity)
            rules->rules[kept++] = rule;
    }
    rules->count = kept;
}

GroupRange allocation_groups(const AllocationRules *rules, Requests requests)
{
    GroupRange groups = {ALLOCATION_UNLIMITED, 0};
    for (const AllocationRule *rule = rules->rules; rule < rules->rules + rules->count; rule++) {
        uint64_t each = allocated(*rule, requests);
        groups.least =
            min_u64(groups.least, rule->least_capacity / each * rule->parts / requests.count);
        groups.most =
            max_u64(groups.most, rule->most_capacity / each * rule->parts / requests.count);
    }
    return groups;
}

uint64_t allocation_largest_amount(AllocationRule rule, uint64_t requests)
{
    while (rule.doubles && 2 * rule.granule <= rule.least_capacity / requests)
        rule.granule *= 2;

    uint64_t each = rule.least_capacity / requests / rule.granule * rule.granule;
    return each > rule.reserve ? each - rule.reserve : 0;
}
