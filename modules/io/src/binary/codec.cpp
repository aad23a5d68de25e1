// All recursion here is bounded by `limits::type_depth`.
#include "binary/codec.hpp"

#include <algorithm>

namespace varve::detail::io {
namespace {

// A nested struct with more steps than this is called, not copied in.
constexpr std::size_t most_copied_steps = 8;

// Values are copied a field at a time, in batches that stay in the nearest cache.
constexpr std::size_t batch_bytes = FrameWriter::max_fill;

// About what a map takes for an entry, beside its key and its value.
constexpr std::size_t bytes_per_map_entry = 128;

struct Strided {
    std::byte* to;
    std::size_t to_stride;
    const std::byte* from;
    std::size_t from_stride;
    std::size_t count;

    template <class Size>
    void copy_each(Size size) const noexcept {
        const Strided own = *this; // The compiler cannot tell that the copies leave these alone.
        for (std::size_t at = 0; at != own.count; ++at) {
            std::memcpy(own.to + at * own.to_stride, own.from + at * own.from_stride, size);
        }
    }

    template <std::size_t... Usual>
    void copy_sized(std::size_t size) const noexcept {
        if (!((size == Usual && (copy_each(std::integral_constant<std::size_t, Usual>()), true)) ||
              ...)) {
            copy_each(size);
        }
    }

    void copy(std::size_t size) const noexcept { copy_sized<1, 2, 4, 8, 12, 16>(size); }
};

void check_booleans(const std::byte* first, std::size_t stride, std::size_t count) {
    std::byte all{};
    for (std::size_t at = 0; at != count; ++at) {
        all |= first[at * stride];
    }
    if (all > std::byte{1}) {
        refuse_corrupt("a bool is neither 0 nor 1");
    }
}

} // namespace

const Codec& Codecs::operator[](const Type& type) {
    if (const auto known = made_.find(type); known != made_.end()) {
        return *known->second;
    }
    auto codec = std::make_unique<const Codec>(type, *this);
    return *made_.emplace(type, std::move(codec)).first->second;
}

Codec::Codec(const Type& type, Codecs& codecs) : type_(type), size_(type.size()) {
    if (type_.kind() != TypeKind::structure) {
        add(type_, 0, codecs);
    } else if (type_.fields().empty()) {
        add({Step::Kind::nothing, 0, 1});
    }
    for (const Field& field : type_.fields()) {
        add(field.type, field.offset, codecs);
    }
    bool is_flat = true;
    for (const Step& step : steps_) {
        is_flat = is_flat && step.kind <= Step::Kind::nothing;
        least_size_ += step.kind == Step::Kind::array ? step.size * step.element->least_size_
                                                      : std::max<std::size_t>(step.size, 1);
    }
    flat_size_ = is_flat && least_size_ <= batch_bytes ? least_size_ : 0;
}

void Codec::add(const Type& type, std::size_t offset, Codecs& codecs) {
    switch (type.kind()) {
    case TypeKind::boolean:
        add({Step::Kind::boolean, offset, 1});
        break;
    case TypeKind::string:
        add({Step::Kind::string, offset});
        break;
    case TypeKind::vector:
    case TypeKind::optional:
        add({Step::Kind::list, offset, 0, &type, &codecs[type.element()]});
        break;
    case TypeKind::map:
        add({Step::Kind::map, offset, 0, &type, &codecs[type.element()], &codecs[type.key()]});
        break;
    case TypeKind::array:
        if (const Codec& element = codecs[type.element()]; element.is_verbatim()) {
            add({Step::Kind::bytes, offset, type.size()});
        } else {
            add({Step::Kind::array, offset, type.length(), nullptr, &element});
        }
        break;
    case TypeKind::structure:
        if (const Codec& inner = codecs[type]; inner.steps_.size() > most_copied_steps) {
            add({Step::Kind::array, offset, 1, nullptr, &inner});
        } else {
            for (Step step : inner.steps_) {
                step.offset += offset;
                add(step);
            }
        }
        break;
    default:
        add({Step::Kind::bytes, offset, type.size()});
    }
}

void Codec::add(const Step& step) {
    if (!steps_.empty() && step.kind == Step::Kind::bytes && steps_.back().kind == step.kind &&
        steps_.back().offset + steps_.back().size == step.offset) {
        steps_.back().size += step.size;
    } else {
        steps_.push_back(step);
    }
}

bool Codec::is_verbatim() const noexcept {
    return steps_[0].kind == Step::Kind::bytes && steps_[0].size == size_ && type_.is_plain();
}

void Codec::write(FrameWriter& out, const std::byte* values, std::size_t stride,
                  std::size_t count) const {
    if (stride == size_ && is_verbatim()) {
        out.put_bytes(values, count * size_);
        return;
    }
    for (std::size_t done = 0; done != count;) {
        const std::byte* const value = values + done * stride;
        if (flat_size_ != 0) {
            const std::size_t share = std::min(count - done, batch_bytes / flat_size_);
            out.put_filled(share * flat_size_,
                           [&](std::byte* to) { write_flat(to, value, stride, share); });
            done += share;
            continue;
        }
        for (const Step& step : steps_) {
            write_step(out, step, value + step.offset);
        }
        ++done;
    }
}

void Codec::write_flat(std::byte* to, const std::byte* values, std::size_t stride,
                       std::size_t count) const noexcept {
    static constexpr std::byte zero{};
    for (const Step& step : steps_) {
        const bool is_zero = step.kind == Step::Kind::nothing;
        Strided{to, flat_size_, is_zero ? &zero : values + step.offset, is_zero ? 0 : stride, count}
            .copy(step.size);
        // A C program may keep any number in a bool.
        for (std::size_t at = 0; step.kind == Step::Kind::boolean && at != count; ++at) {
            to[at * flat_size_] = std::min(to[at * flat_size_], std::byte{1});
        }
        to += step.size;
    }
}

void Codec::write_step(FrameWriter& out, const Step& step, const std::byte* part) {
    switch (step.kind) {
    case Step::Kind::bytes:
        out.put_bytes(part, step.size);
        break;
    case Step::Kind::boolean:
        out.put_byte(*part != std::byte{0} ? 1 : 0);
        break;
    case Step::Kind::nothing:
        out.put_byte(0);
        break;
    case Step::Kind::string:
        out.put_text(*reinterpret_cast<const std::string*>(part));
        break;
    case Step::Kind::array:
        step.element->write(out, part, step.element->size_, step.size);
        break;
    case Step::Kind::list: {
        // The elements of a std::vector<bool> do not lie side by side.
        const ValueView list(*step.type, part);
        const std::size_t size = list.size();
        const std::size_t run = step.element->type_.kind() == TypeKind::boolean ? 1 : size;
        out.put_number(size);
        for (std::size_t at = 0; at != size; at += run) {
            step.element->write(out, static_cast<const std::byte*>(list.at(at).data()),
                                step.element->size_, run);
        }
        break;
    }
    case Step::Kind::map: {
        const ValueView map(*step.type, part);
        out.put_number(map.size());
        map.each_entry([&](ValueView key, ValueView value) {
            step.key->write(out, static_cast<const std::byte*>(key.data()), step.key->size_, 1);
            step.element->write(out, static_cast<const std::byte*>(value.data()),
                                step.element->size_, 1);
        });
    }
    }
}

void Codec::read(FrameReader& in, Budget& budget, std::byte* values, std::size_t count) const {
    if (is_verbatim()) {
        in.take_into(values, count * size_);
        return;
    }
    for (std::size_t done = 0; done != count;) {
        std::byte* const value = values + done * size_;
        if (flat_size_ != 0) {
            const std::size_t share = std::min(count - done, batch_bytes / flat_size_);
            read_flat(in.take(share * flat_size_), value, share);
            done += share;
            continue;
        }
        for (const Step& step : steps_) {
            read_step(in, budget, step, value + step.offset);
        }
        ++done;
    }
}

void Codec::read_flat(const std::byte* from, std::byte* values, std::size_t count) const {
    for (const Step& step : steps_) {
        if (step.kind == Step::Kind::boolean) {
            check_booleans(from, flat_size_, count);
        }
        if (step.kind != Step::Kind::nothing) {
            Strided{values + step.offset, size_, from, flat_size_, count}.copy(step.size);
        }
        from += step.size;
    }
}

void Codec::read_step(FrameReader& in, Budget& budget, const Step& step, std::byte* part) {
    switch (step.kind) {
    case Step::Kind::bytes:
        in.take_into(part, step.size);
        break;
    case Step::Kind::boolean: {
        const std::byte* const byte = in.take(1);
        check_booleans(byte, 1, 1);
        *part = *byte;
        break;
    }
    case Step::Kind::nothing:
        in.take(1);
        break;
    case Step::Kind::string: {
        const std::size_t size = in.take_number(in.left(), "the length of a string");
        budget.charge(size, 2);
        auto& text = *reinterpret_cast<std::string*>(part);
        text.resize(size);
        in.take_into(text.data(), size);
        break;
    }
    case Step::Kind::array:
        step.element->read(in, budget, part, step.size);
        break;
    case Step::Kind::list:
        read_list(in, budget, step, {*step.type, part});
        break;
    case Step::Kind::map:
        read_map(in, budget, step, {*step.type, part});
    }
}

// Each container is charged twice, as the world gets a copy of it.
void Codec::read_list(FrameReader& in, Budget& budget, const Step& step, ValueRef list) {
    const Codec& element = *step.element;
    const std::size_t size = in.take_number(step.type->kind() == TypeKind::optional ? 1 : in.left(),
                                            "the length of a container");
    in.expect(size, element.least_size_);
    budget.charge(size, 2 * element.size_);
    if (element.type_.kind() == TypeKind::boolean) {
        list.fill(size, [&](ValueRef one) {
            element.read(in, budget, static_cast<std::byte*>(one.data()), 1);
        });
        return;
    }
    list.reset(size);
    if (size != 0) {
        element.read(in, budget, static_cast<std::byte*>(list.at(0).data()), size);
    }
}

void Codec::read_map(FrameReader& in, Budget& budget, const Step& step, ValueRef map) {
    const std::size_t size = in.take_number(in.left(), "the length of a container");
    in.expect(size, step.key->least_size_ + step.element->least_size_);
    budget.charge(size, 2 * (step.key->size_ + step.element->size_ + bytes_per_map_entry));
    map.reset();
    ValueArray key(step.key->type_, std::min<std::size_t>(size, 1));
    for (std::size_t at = 0; at != size; ++at) {
        step.key->read(in, budget, static_cast<std::byte*>(key.data()), 1);
        step.element->read(in, budget, static_cast<std::byte*>(map.entry(key[0]).data()), 1);
    }
    if (map.size() != size) {
        refuse_corrupt("a map has the same key twice");
    }
}

} // namespace varve::detail::io
