#include "base/scope.hpp"
#include "world/instantiation.hpp"

namespace varve::detail {
namespace {

// Ids are taken as late as they can be. Until then, entities go by stand-ins.
class CopyRecorder {
public:
    CopyRecorder(CommandBuffer& buffer, const Blueprint& blueprint, std::size_t count)
        : buffer_(buffer),
          blueprint_(blueprint),
          count_(count),
          first_ids_(buffer.first_ids),
          fields_(buffer.staged_fields) {
        first_ids_.clear();
        fields_.clear();
        buffer.staged_copies.clear();
        for (const Blueprint::Piece& piece : blueprint.pieces) {
            first_ids_.push_back(id_count_);
            id_count_ += piece.existing ? 0 : count;
        }
    }

    void run(std::span<Entity> roots, Product product, std::span<const Part> root_values) {
        buffer_.reserve(id_count_);
        CommandBuffer::Attempt attempt(buffer_);
        std::span<const Blueprint::Fixup> fixups = blueprint_.part_fixups;
        for (std::uint32_t piece = 0; piece < blueprint_.pieces.size(); ++piece) {
            const auto own = std::ranges::upper_bound(fixups, piece, {}, &Blueprint::Fixup::piece);
            for (std::size_t copy = 0; copy < count_; ++copy) {
                record_values(piece, copy, {fixups.begin(), own});
            }
            fixups = {own, fixups.end()};
        }
        for (std::size_t copy = 0; product == Product::variant && copy < count_; ++copy) {
            buffer_.reserve(1);
            buffer_.push(Op::add, id_of(0, copy), &type_info<Prefab>, nullptr);
        }
        record_links();
        record_sets(root_values);

        const std::span<const Entity> ids = buffer_.hold_ids(id_count_);
        const auto real = [ids](Entity entity) {
            return is_stand_in(entity) ? ids[entity.index() - 1] : entity;
        };
        redirect_declared(real);
        for (Command& command : std::span(buffer_.commands).subspan(attempt.first())) {
            command.entity = real(command.entity);
            if (has_link_arguments(command.op)) {
                link_arguments(command).other = real(link_arguments(command).other);
            }
        }
        for (const StagedField& field : fields_) {
            point_field(field.value, field.offset, real(field.target));
        }
        for (std::size_t copy = 0; copy < count_; ++copy) {
            roots[copy] = real(id_of(0, copy));
        }
        attempt.keep();
    }

private:
    // No world issues an id of generation zero.
    static bool is_stand_in(Entity entity) noexcept { return entity && entity.generation() == 0; }

    [[nodiscard]] Entity id_of(std::uint32_t piece, std::size_t copy) const noexcept {
        const Entity existing = blueprint_.pieces[piece].existing;
        return existing ? existing : Entity::from_bits(first_ids_[piece] + copy + 1);
    }

    // It can fail, as a map that gets other keys is built anew.
    template <class Real>
    void redirect_declared(Real real) {
        OnExit undo([this] {
            if (!buffer_.is_private) {
                buffer_.give_back_ids(id_count_);
            }
        });
        const Scoped running(buffer_.busy, true);
        for (const StagedCopy& staged : buffer_.staged_copies) {
            blueprint_.redirect(*staged.type, staged.value, [&](std::uint32_t piece) {
                return real(id_of(piece, staged.copy));
            });
        }
        undo.dismiss();
    }

    void note_declared(const TypeInfo& type, void* value, std::size_t copy) {
        if (has_declared_entities(type)) {
            buffer_.staged_copies.push_back({value, &type, copy});
        }
    }

    void record_values(std::uint32_t index, std::size_t copy,
                       std::span<const Blueprint::Fixup> fixups) {
        const Blueprint::Piece& piece = blueprint_.pieces[index];
        const Entity entity = id_of(index, copy);
        buffer_.reserve(piece.part_count + 1);
        if (!piece.existing) {
            buffer_.push(Op::spawn, entity, nullptr, nullptr);
        }
        for (std::uint32_t item = piece.first_part; item < piece.first_part + piece.part_count;
             ++item) {
            const Part& part = blueprint_.parts[item];
            void* const value = buffer_.stage(*part.type, part.source);
            buffer_.push(part.disabled ? Op::supply_disabled : Op::supply, entity, part.type,
                         value);
            note_declared(*part.type, value, copy);
            for (; !fixups.empty() && fixups.front().item == item; fixups = fixups.subspan(1)) {
                fields_.push_back({value, fixups[0].offset, id_of(fixups[0].target, copy)});
            }
        }
    }

    void record_sets(std::span<const Part> values) {
        for (const Part& part : values) {
            buffer_.reserve(count_);
            for (std::size_t copy = 0; copy < count_; ++copy) {
                buffer_.push(Op::set, id_of(0, copy), part.type,
                             buffer_.stage(*part.type, part.source));
            }
        }
    }

    void record_links() {
        for (std::uint32_t index = 0; index < blueprint_.pieces.size(); ++index) {
            const Blueprint::Piece& piece = blueprint_.pieces[index];
            for (std::size_t copy = 0; copy < count_; ++copy) {
                const Entity entity = id_of(index, copy);
                if (index != 0 && !piece.existing) {
                    buffer_.push_link(Op::attach_part, entity, id_of(piece.parent, copy));
                }
                if (!piece.name.empty() && !piece.existing) {
                    buffer_.push_name(entity, piece.name);
                }
                for (const Entity base : blueprint_.bases_of(piece)) {
                    buffer_.push_pair(Op::add_pair, entity, base, type_info<IsA>, {});
                }
            }
        }
        for (const Blueprint::PairCopy& pair : blueprint_.pairs) {
            for (std::size_t copy = 0; copy < count_; ++copy) {
                const Entity target =
                    pair.target != Blueprint::none ? id_of(pair.target, copy) : pair.outsider;
                buffer_.push_pair(Op::supply_pair, id_of(pair.piece, copy), target,
                                  pair.relation->component.type, {pair.value});
                note_declared(pair.relation->component.type,
                              link_arguments(buffer_.commands.back()).value, copy);
                for (const Blueprint::Fixup& fixup : blueprint_.fixups_of(pair)) {
                    fields_.push_back({link_arguments(buffer_.commands.back()).value, fixup.offset,
                                       id_of(fixup.target, copy)});
                }
            }
        }
    }

    CommandBuffer& buffer_;
    const Blueprint& blueprint_;
    std::size_t count_;
    std::size_t id_count_ = 0;
    Vector<std::size_t>& first_ids_; // By piece.
    Vector<StagedField>& fields_;
};

} // namespace

void record_copies(CommandBuffer& buffer, const Blueprint& blueprint, std::span<Entity> roots,
                   Product product, std::span<const Part> root_values) {
    CopyRecorder(buffer, blueprint, roots.size()).run(roots, product, root_values);
}

} // namespace varve::detail
