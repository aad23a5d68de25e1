#include "handles.hpp"

using namespace varve::c_api;

VarveStatus varve_buffer_create(VarveBuffer** buffer) {
    return guarded(__func__, [&] {
        VarveBuffer*& made = result(buffer, "buffer");
        made = make_handle<VarveBuffer>(std::pmr::new_delete_resource());
    });
}

VarveStatus varve_buffer_destroy(VarveBuffer* buffer) {
    return guarded(__func__, [&] { destroy_handle(buffer, "buffer"); });
}

VarveStatus varve_buffer_get(const VarveBuffer* buffer, const void** data, size_t* size) {
    return guarded(__func__, [&] {
        give(size);
        const void*& first = result(data, "data");
        size_t& count = result(size, "size");
        first = required(buffer, "buffer").bytes.data();
        count = buffer->bytes.size();
    });
}
