#include "history/array_image.hpp"

#include <algorithm>
#include <memory>

namespace varve::detail {
namespace {

std::uint32_t rows_in_page(std::size_t size, std::size_t rows_per_page, std::size_t page) noexcept {
    return narrow(std::min(rows_per_page, size - std::min(size, page * rows_per_page)));
}

} // namespace

Cells cells_of(const PagedArray& array, std::size_t page) noexcept {
    std::byte* const data = array.page(page);
    return {&array.type(), data, array.type().size,
            data != nullptr ? rows_in_page(array.size(), array.rows_per_page(), page) : 0};
}

ArrayImage ArrayImage::capture(Archive& archive, const PagedArray& array, const ArrayImage& base,
                               std::span<const Word> dirty) {
    ArrayImage image;
    if (array.size() == 0) {
        return image;
    }
    const std::size_t count = (array.size() - 1) / array.rows_per_page() + 1;
    image.body_ = Body::create(archive, count * sizeof(Shared<Strip>), array, count);
    for (std::size_t page = 0; page < count; ++page) {
        constexpr std::size_t lookahead = 8;
        VARVE_PREFETCH(base.strip(page + lookahead));
        const Strip* const before = base.strip(page);
        if (const Cells cells = cells_of(array, page); cells.rows != 0) {
            image.body_->strips[page] = before != nullptr && dirty[page] == 0
                                            ? base.body_->strips[page]
                                            : Strip::capture(archive, cells, before, dirty[page]);
        }
    }
    return image;
}

std::uint32_t ArrayImage::rows(std::size_t page) const noexcept {
    return strip(page) != nullptr ? rows_in_page(size(), std::size_t{1} << body_->shift, page) : 0;
}

std::size_t ArrayImage::bytes_beyond(const ArrayImage& other) const noexcept {
    if (!body_ || shares_all_with(other)) {
        return 0;
    }
    std::size_t bytes = body_->allocated();
    for (std::size_t page = 0; page < page_count(); ++page) {
        bytes += Strip::bytes_beyond(strip(page), other.strip(page));
    }
    return bytes;
}

ArrayImage::Body::Body(const PagedArray& array, std::size_t page_count) noexcept
    : size(array.size()),
      shift(lowest_bit(array.rows_per_page())),
      cell_size(array.type().size),
      strips(reinterpret_cast<Shared<Strip>*>(spare_bytes()), page_count) {
    std::uninitialized_default_construct(strips.begin(), strips.end());
}

ArrayImage::Body::~Body() {
    std::destroy(strips.begin(), strips.end());
}

} // namespace varve::detail
