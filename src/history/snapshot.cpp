// Reading a snapshot by id.
#include <varve/snapshot.hpp>

#include "base/fail.hpp"
#include "history/image.hpp"
#include "type/description.hpp"

namespace varve {
namespace {

using detail::Image;
using detail::Layout;

const Image& image_of(const Snapshot& snapshot) noexcept {
    return detail::SnapshotAccess::image(snapshot);
}

ComponentId id_of(const Layout& layout, std::uint32_t type) noexcept {
    return type != Layout::none ? layout.types[type].id : ComponentId{};
}

const void* required(const Image& image, Entity entity, std::uint32_t type, std::string_view name) {
    if (const void* const value = image.see(entity, type).value) {
        return value;
    }
    name = type != Layout::none ? image.layout->types[type].info.name : name;
    if (!Image::locate(image.index, entity)) {
        detail::fail(Errc::dead_entity, "cannot get ", name, " on ", entity,
                     ": it is not alive in the snapshot. Check with alive.");
    }
    detail::fail(Errc::missing_component, "cannot get ", name, " on ", entity,
                 ": the snapshot has no such component for it. Check with has or try_get.");
}

template <class Accept>
const void* find_resource_where(const Image& image, Accept accept) {
    const auto found = std::ranges::find_if(image.resources, accept);
    return found != image.resources.end() ? found->value->block(0) : nullptr;
}

} // namespace

Snapshot::Snapshot(const Snapshot& other) noexcept : image_(other.image_) {
    if (image_ != nullptr) {
        image_->retain();
    }
}

Snapshot::Snapshot(Snapshot&& other) noexcept : image_(std::exchange(other.image_, nullptr)) {}

Snapshot& Snapshot::operator=(Snapshot other) noexcept {
    other.image_ = std::exchange(image_, other.image_);
    return *this;
}

Snapshot::~Snapshot() {
    if (image_ != nullptr) {
        image_->release();
    }
}

bool Snapshot::alive(Entity entity) const noexcept {
    return static_cast<bool>(Image::locate(image_of(*this).index, entity));
}

std::size_t Snapshot::size() const noexcept {
    return image_of(*this).live;
}

std::vector<ComponentValue> Snapshot::components(Entity entity) const {
    const Image& image = image_of(*this);
    std::vector<ComponentValue> values;
    const auto add = [&](std::uint32_t type) {
        if (const void* const value = image.find(entity, type).value) {
            values.push_back({image.layout->types[type].id, value});
        }
    };
    if (const detail::Location home = Image::locate(image.index, entity)) {
        std::ranges::for_each(image.layout->pages[home.page()].table->types, add);
        for (const Layout::TableShape& set : image.layout->sets()) {
            add(set.types[0]);
        }
    }
    return values;
}

HierarchyView Snapshot::hierarchy() const noexcept {
    return HierarchyView(image_of(*this).links);
}

NamesView Snapshot::names() const noexcept {
    return NamesView(image_of(*this).links);
}

RelationsView Snapshot::relations() const noexcept {
    return RelationsView(image_of(*this).links);
}

PrefabsView Snapshot::prefabs() const noexcept {
    return PrefabsView(image_of(*this).links);
}

ComponentId Snapshot::find_component(std::string_view name) const {
    const Layout& layout = *image_of(*this).layout;
    return id_of(layout, layout.find(name));
}

ComponentInfo Snapshot::info(ComponentId id) const {
    const Layout& layout = *image_of(*this).layout;
    if (layout.find(id) == Layout::none) {
        detail::fail(Errc::invalid_component, "the snapshot was taken before component id ",
                     id.index(), " was registered. Ask the world.");
    }
    return layout.types[id.index()].describe();
}

std::vector<ComponentId> Snapshot::component_ids() const {
    std::vector<ComponentId> ids;
    for (const Layout::Type& type : image_of(*this).layout->types) {
        ids.push_back(type.id);
    }
    return ids;
}

bool Snapshot::has(Entity entity, ComponentId id) const {
    return try_get(entity, id) != nullptr;
}

bool Snapshot::owns(Entity entity, ComponentId id) const {
    const Image& image = image_of(*this);
    return image.find(entity, image.layout->find(id)).value != nullptr;
}

bool Snapshot::enabled(Entity entity, ComponentId id) const {
    const Image& image = image_of(*this);
    const detail::Found found = image.see(entity, image.layout->find(id));
    return found.value != nullptr && !found.disabled;
}

const void* Snapshot::try_get(Entity entity, ComponentId id) const {
    const Image& image = image_of(*this);
    return image.see(entity, image.layout->find(id)).value;
}

const void* Snapshot::get(Entity entity, ComponentId id) const {
    const Image& image = image_of(*this);
    return required(image, entity, image.layout->find(id), "a component that was registered later");
}

const void* Snapshot::try_resource(ComponentId id) const {
    const Image& image = image_of(*this);
    const std::uint32_t type = image.layout->find(id);
    return find_resource_where(image, [type](const Image::Resource& resource) {
        return type != Layout::none && resource.component == type;
    });
}

std::size_t Snapshot::bytes(const Snapshot& other) const noexcept {
    return image_ != nullptr ? image_->bytes_beyond(image_of(other)) : 0;
}

ComponentId Snapshot::find_type(const detail::TypeInfo& type) const {
    const Layout& layout = *image_of(*this).layout;
    return id_of(layout, layout.find(type));
}

const void* Snapshot::get(Entity entity, const detail::TypeInfo& type) const {
    const Image& image = image_of(*this);
    return required(image, entity, image.layout->find(type), type.name);
}

const void* Snapshot::find_resource(const detail::TypeInfo& type) const {
    return find_resource_where(image_of(*this), [&type](const Image::Resource& resource) {
        return detail::same_type(*resource.type, type);
    });
}

} // namespace varve
