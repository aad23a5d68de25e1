#include "failure/faults.hpp"

namespace varve::failure {

FailingResource::~FailingResource() {
    EXPECT_EQ(blocks_.size(), 0U) << "blocks were leaked";
}

void* FailingResource::do_allocate(std::size_t size, std::size_t alignment) {
    if (allocation_fuse.fails()) {
        throw std::bad_alloc();
    }
    void* const block = std::pmr::new_delete_resource()->allocate(size, alignment);
    blocks_[block] = {size, alignment};
    return block;
}

void FailingResource::do_deallocate(void* block, std::size_t size, std::size_t alignment) {
    const auto entry = blocks_.extract(block);
    ASSERT_TRUE(entry) << "an unknown block was freed";
    EXPECT_EQ(entry.mapped(), std::pair(size, alignment));
    std::pmr::new_delete_resource()->deallocate(block, size, alignment);
}

} // namespace varve::failure
