#include "tune/record/library/opencl/regions.h"

#include <errno.h>
#include <stdlib.h>

bool regions_start(Regions *regions, size_t argument_count)
{
    regions->views = recorder_alloc(argument_count * sizeof *regions->views);
    regions->all = recorder_alloc(argument_count * sizeof *regions->all);
    regions->view_count = argument_count;
    return regions->views && regions->all;
}

static bool ask(cl_mem memory, cl_mem_info key, size_t bytes, void *value)
{
    return real()->clGetMemObjectInfo(memory, key, bytes, value, NULL) == CL_SUCCESS;
}

/* A side that the image lacks is reported as 0. */
static size_t image_side(cl_mem image, cl_image_info key)
{
    size_t side = 0;
    real()->clGetImageInfo(image, key, sizeof side, &side, NULL);
    return side ? side : 1;
}

static bool describe_image(View *view, cl_mem_object_type type)
{
    cl_mem handle = view->handle;
    ImageFacts *image = &view->image;
    *image = (ImageFacts){type, .sides = {image_side(handle, CL_IMAGE_WIDTH), 1, 1}};
    if (type != CL_MEM_OBJECT_IMAGE1D)
        image->sides[1] = image_side(
            handle, type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT);
    if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D)
        image->sides[2] = image_side(handle, type == CL_MEM_OBJECT_IMAGE3D ? CL_IMAGE_DEPTH
                                                                           : CL_IMAGE_ARRAY_SIZE);

    size_t row_bytes = image->sides[0] * image_side(handle, CL_IMAGE_ELEMENT_SIZE);
    view->parent = handle;
    view->bytes = row_bytes * image->sides[1] * image->sides[2];
    return row_bytes <= CHUNK_BYTES && image->sides[0] <= MAX_IMAGE_SIDE &&
           real()->clGetImageInfo(handle, CL_IMAGE_FORMAT, sizeof image->format, &image->format,
                                  NULL) == CL_SUCCESS;
}

static bool describe(View *view)
{
    cl_mem_object_type type = 0;
    if (!ask(view->handle, CL_MEM_TYPE, sizeof type, &type))
        return false;
    if (type != CL_MEM_OBJECT_BUFFER)
        return describe_image(view, type);

    cl_mem_flags flags = 0;
    if (!ask(view->handle, CL_MEM_SIZE, sizeof view->bytes, &view->bytes) ||
        !ask(view->handle, CL_MEM_OFFSET, sizeof view->start, &view->start) ||
        !ask(view->handle, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &view->parent) ||
        !ask(view->handle, CL_MEM_FLAGS, sizeof flags, &flags))
        return false;

    view->host_may_read = !(flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY));
    if (!view->parent)
        view->parent = view->handle;
    return true;
}

/* Widens the region to cover the view, if they overlap and it does not yet. */
static bool widen(Region *region, const View *view)
{
    size_t end = region->start + region->bytes;
    size_t view_end = view->start + view->bytes;
    if (view->parent != region->parent || view->start >= end || view_end <= region->start ||
        (view->start >= region->start && view_end <= end))
        return false;

    region->start = view->start < region->start ? view->start : region->start;
    region->bytes = (view_end > end ? view_end : end) - region->start;
    return true;
}

static bool holds(const Region *region, const View *view)
{
    return view->parent == region->parent && view->start >= region->start &&
           view->start < region->start + region->bytes;
}

bool regions_find(Regions *regions)
{
    View *end = regions->views + regions->view_count;
    for (View *view = regions->views; view < end; view++) {
        if (view->handle && !describe(view))
            return false;
    }

    for (View *view = regions->views; view < end; view++) {
        while (view->region < regions->count && !holds(&regions->all[view->region], view))
            view->region++;
        if (!view->handle || view->region < regions->count)
            continue;

        Region *region = &regions->all[regions->count++];
        *region = (Region){view->parent, view->start, view->bytes, view->image, false};
        for (const View *other = view; other < end;)
            other = widen(region, other) ? view : other + 1;
    }
    return true;
}

static size_t row_bytes_of(const View *view)
{
    return view->bytes / view->image.sides[1] / view->image.sides[2];
}

/* A chunk of an image is whole rows of one slice. */
static size_t chunk_bytes_at(const View *view, size_t offset)
{
    size_t part = view->image.type ? view->bytes / view->image.sides[2] : view->bytes;
    size_t most = view->image.type ? CHUNK_BYTES - CHUNK_BYTES % row_bytes_of(view) : CHUNK_BYTES;
    return part - offset % part < most ? part - offset % part : most;
}

static cl_int copy_to_staging(const Regions *regions, const View *view, size_t offset, size_t bytes)
{
    if (!view->image.type)
        return real()->clEnqueueCopyBuffer(regions->queue, view->handle, regions->staging, offset,
                                           0, bytes, 0, NULL, NULL);

    size_t row = offset / row_bytes_of(view);
    const size_t origin[] = {0, row % view->image.sides[1], row / view->image.sides[1]};
    const size_t region[] = {view->image.sides[0], bytes / row_bytes_of(view), 1};
    return real()->clEnqueueCopyImageToBuffer(regions->queue, view->handle, regions->staging,
                                              origin, region, 0, 0, NULL, NULL);
}

static bool read_chunk(Regions *regions, const View *view, size_t offset, size_t bytes)
{
    cl_mem from = view->handle;
    if (!view->host_may_read) {
        if (!regions->staging)
            regions->staging = real()->clCreateBuffer(regions->context, CL_MEM_READ_WRITE,
                                                      CHUNK_BYTES, NULL, NULL);
        if (!regions->staging || copy_to_staging(regions, view, offset, bytes) != CL_SUCCESS)
            return false;
        from = regions->staging;
        offset = 0;
    }
    return real()->clEnqueueReadBuffer(regions->queue, from, CL_TRUE, offset, bytes,
                                       regions->chunks, 0, NULL, NULL) == CL_SUCCESS;
}

/* Does something with the chunk that was just read, which belongs at this offset in the file. */
typedef bool (*ChunkUse)(Regions *regions, Region *region, const Path *path, size_t offset,
                         size_t bytes);

static bool save_chunk(Regions *regions, Region *region, const Path *path, size_t offset,
                       size_t bytes)
{
    (void)region;
    return file_write_at(path, offset, regions->chunks, bytes);
}

static bool compare_chunk(Regions *regions, Region *region, const Path *path, size_t offset,
                          size_t bytes)
{
    return chunk_compare(path, offset, regions->chunks, bytes, &region->changed);
}

/* Reads through the arguments' own handles, since the program may have released their parent. */
static bool read_region(Regions *regions, size_t index, const Path *path, ChunkUse use)
{
    Region *region = &regions->all[index];
    for (const View *view = regions->views; view < regions->views + regions->view_count; view++) {
        for (size_t at = 0; view->handle && view->region == index && at < view->bytes;
             at += chunk_bytes_at(view, at)) {
            size_t bytes = chunk_bytes_at(view, at);
            if (!read_chunk(regions, view, at, bytes)) {
                errno = 0;
                return false;
            }
            if (!use(regions, region, path, view->start - region->start + at, bytes))
                return false;
        }
    }
    return true;
}

bool regions_save_before(Regions *regions, const QueueFacts *queue, size_t shape)
{
    regions->shape = shape;
    regions->context = queue->context;
    regions->queue = real()->clCreateCommandQueue(queue->context, queue->device, 0, NULL);
    regions->chunks = recorder_alloc(2 * CHUNK_BYTES);
    errno = 0;

    bool ok = regions->queue && regions->chunks;
    for (size_t i = 0; ok && i < regions->count; i++) {
        Path before = process_path(BEFORE_FILE, shape, i);
        ok = read_region(regions, i, &before, save_chunk);
    }
    return ok;
}

bool regions_save_after(Regions *regions)
{
    bool ok = true;
    for (size_t i = 0; ok && i < regions->count; i++) {
        Path before = process_path(BEFORE_FILE, regions->shape, i);
        Path after = process_path(AFTER_FILE, regions->shape, i);
        ok = read_region(regions, i, &before, compare_chunk) &&
             (!regions->all[i].changed || read_region(regions, i, &after, save_chunk));
    }
    return ok;
}

void regions_free(Regions *regions)
{
    if (regions->staging)
        real()->clReleaseMemObject(regions->staging);
    if (regions->queue)
        real()->clReleaseCommandQueue(regions->queue);
    free(regions->chunks);
    free(regions->views);
    free(regions->all);
}
