#include "history/value_plan.hpp"

#include <cstring>

#include "base/scope.hpp"
#include "history/value_hasher.hpp"

namespace varve::detail {
namespace {

std::size_t count_rows(Word blocks, std::uint32_t rows) noexcept {
    const std::uint32_t full = rows / block_rows;
    const bool partial = full < 64 && (blocks & bit(full)) != 0;
    return std::size_t{count_bits(blocks & low_bits(full))} * block_rows +
           (partial ? rows % block_rows : 0);
}

std::size_t staged_size(const TypeInfo& type) noexcept {
    return type.movable ? type.size : sizeof(void*);
}

} // namespace

ValuePlan::ValuePlan(Store& store) noexcept
    : store_(store),
      jobs_(&store.allocator.scratch),
      memory_(store.allocator.scratch),
      boxes_(&store.allocator.scratch),
      box_of_entity_(store.allocator.scratch) {}

ValuePlan::~ValuePlan() {
    for (const Job& job : jobs_) {
        for (std::size_t index = 0; index < job.staged_count; ++index) {
            Component& component = job.component();
            std::byte* const staged = job.staged + index * staged_size(component.type);
            if (component.type.movable) {
                destroy(component.type, staged);
            } else {
                component.destroy_value(staged);
            }
        }
    }
}

void ValuePlan::add(Page& page, std::uint32_t column, Word blocks, const PageImage* image,
                    std::uint32_t strip) {
    Job& job = jobs_.emplace_back(
        Job{&page, column, blocks, image, image != nullptr ? image->strips[strip].get() : nullptr});
    const Component& component = job.component();
    box_count_ += component.boxed ? count_rows(blocks, page.size) : 0;
    if (const std::size_t count = count_rows(blocks, job.rows()); count != 0) {
        if (!is_mere_bytes(component.type)) {
            stage(job, count);
        }
        if (component.stamped[changed_event] || component.stamped[added_event]) {
            find_ticks(job, count);
        }
    }
}

void ValuePlan::reserve() {
    boxes_.reserve(box_count_);
    box_of_entity_.reserve(box_count_);
    const OnExit forget([this] {
        for (const Job& job : jobs_) {
            job.component().arriving = 0;
        }
    });
    for (const Job& job : jobs_) {
        if (Component& component = job.component(); component.boxed && component.type.movable) {
            for_each_row(job.blocks, job.rows(), [&](std::uint32_t row) {
                component.arriving += store_.read(component, job.entity(row)) == nullptr ? 1U : 0U;
            });
            component.pool->reserve(component.arriving);
        }
    }
}

void ValuePlan::commit() noexcept {
    for (const Job& job : jobs_) {
        vacate(job);
    }
    for (Job& job : jobs_) {
        fill(job);
        set_marks(job);
    }
    for (Box& box : boxes_) {
        if (box.value != nullptr) {
            box.component->destroy_value(reinterpret_cast<std::byte*>(&box.value));
        }
    }
    jobs_.clear();
}

void ValuePlan::stage(Job& job, std::size_t count) {
    Component& component = job.component();
    const TypeInfo& type = component.type;
    const std::size_t size = staged_size(type);
    job.staged = static_cast<std::byte*>(
        memory_.allocate(count * size, std::max(type.alignment, alignof(void*))));
    for_each_row(job.blocks, job.rows(), [&](std::uint32_t row) {
        std::byte* const staged = job.staged + job.staged_count * size;
        const Source source{job.strip->value(row, type.size)};
        if (type.movable) {
            construct(type, staged, source);
        } else {
            component.construct_box(staged, source, 0);
        }
        ++job.staged_count;
    });
}

// A value that the restore leaves as it is keeps its stamps, even if its row moves. One that is not
// plain data cannot be compared, so it counts as changed.
void ValuePlan::find_ticks(Job& job, std::size_t count) {
    const Component& component = job.component();
    const TypeInfo& type = component.type;
    auto* ticks =
        static_cast<Tick*>(memory_.allocate(count * event_count * sizeof(Tick), alignof(Tick)));
    job.ticks = ticks;
    const ValueHasher hasher(type, &store_.allocator.scratch);
    const auto equal = [&](const void* left, const void* right) {
        return std::memcmp(left, right, type.size) == 0 ||
               (type.padding.clear != nullptr && hasher.equal(left, right));
    };
    for_each_row(job.blocks, job.rows(), [&](std::uint32_t row) {
        const Location at = component.records->find(job.entity(row));
        const Cell now = store_.cell(component, at);
        const bool had = now.address != nullptr;
        const bool same = had && (type.size == 0 ||
                                  (is_mere_bytes(type) && equal(value_in(component, now.address),
                                                                job.strip->value(row, type.size))));
        for (const Event event : {changed_event, added_event}) {
            const bool keeps = component.stamped[event] && (event == added_event ? had : same);
            *ticks++ = keeps ? now.segment->marks->stamps[event]->of(at.row()) : component.clock;
        }
    });
}

void ValuePlan::vacate(const Job& job) noexcept {
    Component& component = job.component();
    if (component.drops_cells) {
        return;
    }
    const Cells cells = Cells::of_column(*job.page, job.column);
    for_each_row(job.blocks, cells.rows, [&](std::uint32_t row) {
        if (component.boxed) {
            const Entity entity = job.page->entities[row];
            box_of_entity_.insert(entity.bits(), boxes_.size());
            boxes_.push_back({&component, entity, cells.value(row)});
        } else {
            component.destroy_value(cells.cell(row));
        }
    });
}

void ValuePlan::fill(Job& job) noexcept {
    Component& component = job.component();
    const TypeInfo& type = component.type;
    Cells cells = Cells::of_column(*job.page, job.column);
    cells.rows = job.rows();
    if (cells.rows == 0 || type.size == 0) {
        return;
    }
    if (cells.is_flat()) {
        copy_blocks(*job.strip, job.blocks, cells);
        return;
    }
    std::byte* staged = job.staged;
    for_each_row(job.blocks, cells.rows, [&](std::uint32_t row) {
        // Moving mere bytes only reads them, so they can come straight from the snapshot.
        void* value = const_cast<std::byte*>(job.strip->value(row, type.size));
        if (staged != nullptr) {
            value = type.movable ? staged : *reinterpret_cast<void**>(staged);
            staged += staged_size(type);
        }
        if (component.boxed) {
            fill_box(component, job.entity(row), cells.cell(row), value);
        } else {
            relocate(type, cells.cell(row), value);
        }
    });
    job.staged_count = 0;
}

void ValuePlan::fill_box(Component& component, Entity entity, std::byte* cell,
                         void* value) noexcept {
    const std::size_t* const kept = box_of_entity_.find(
        entity.bits(), [&](std::size_t at) { return boxes_[at].component == &component; });
    if (kept == nullptr) {
        component.adopt_value(cell, value);
        return;
    }
    *reinterpret_cast<void**>(cell) = std::exchange(boxes_[*kept].value, nullptr);
    component.replace_value(cell, value);
}

void ValuePlan::set_marks(const Job& job) noexcept {
    const Component& component = job.component();
    Marks* const marks = job.page->segment(job.column).marks;
    if (component.toggled) {
        for_each_bit(
            job.blocks & low_bits(blocks_for(job.page->capacity)), [&](std::uint32_t block) {
                marks->disabled()[block] = job.strip != nullptr ? job.strip->disabled(block) : 0;
            });
    }
    const Tick* tick = job.ticks;
    for_each_row(tick != nullptr ? job.blocks : 0, job.rows(), [&](std::uint32_t row) {
        for (const Event event : {changed_event, added_event}) {
            if (component.stamped[event]) {
                marks->stamps[event]->assign(row, tick[event]);
            }
        }
        tick += event_count;
    });
}

void copy_blocks(const Strip& strip, Word blocks, const Cells& cells) noexcept {
    const std::size_t block_bytes = block_rows * cells.stride;
    for_each_run(blocks & low_bits(blocks_for(cells.rows)), [&](std::uint32_t first,
                                                                std::uint32_t count) {
        // Neighbours that are in the same chunk go in one copy.
        for (const std::uint32_t end = first + count; first != end;) {
            std::uint32_t next = first + 1;
            while (next != end && strip.block(next) == strip.block(next - 1) + block_bytes) {
                ++next;
            }
            const std::uint32_t rows = std::min(next * block_rows, cells.rows) - first * block_rows;
            std::memcpy(cells.cell(first * block_rows), strip.block(first), rows * cells.stride);
            first = next;
        }
    });
}

} // namespace varve::detail
