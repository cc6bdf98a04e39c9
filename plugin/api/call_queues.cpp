// The functions of include/sluice/linalg.h that make queues and order them.
#include "api/public_call.h"
#include "api/queue_handle.h"
#include "libomp/interop_scheduling.h"
#include "libomp/the_runtime.h"
#include "trace/scopes.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

template <class Make>
sluice_status create(const char* function, sluice_queue* queue, const Make& make) noexcept {
  return public_call(function, [&] {
    require_argument(queue != nullptr, "queue is null");
    *queue = nullptr;
    process::require_usable();
    auto handle = std::make_shared<const QueueHandle>(make());
    handle->queue->prepare_for_routines();
    // Again, so that calls finish before the exit handlers of the libraries that have just loaded.
    static std::once_flag watched;
    std::call_once(watched, watch_fork_and_exit);
    *queue = static_cast<sluice_queue>(QueueHandle::table().add(std::move(handle)));
  });
}

sluice_status synchronize(const char* function, sluice_queue handle, bool destroys) noexcept {
  std::shared_ptr<linalg::CallQueue> queue;
  const sluice_status status = public_call(function, [&] {
    queue = QueueHandle::find(handle)->queue;
    const trace::Wait traced({"queue"});
    clear_the_way(*queue);
    if (destroys) QueueHandle::table().remove(handle);
    // As at a join: the program must not go on to read what a kernel has failed to write.
    or_fatal([&] {
      queue->wait();
      if (check::is_on()) check::Node::current().pass_foreign_work();
      queue->device().memory().trim_if_idle();
    });
  });
  return status != SLUICE_SUCCESS ? status : public_call(nullptr, [&] { queue->throw_failure(); });
}

std::shared_ptr<InteropObject> object_of(const QueueHandle& handle) {
  require_argument(handle.interop != nullptr, "queue was not made from an interop object");
  return require_object(handle.interop);
}

linalg::Function with_own_object(sluice_blocking_function function, void* data) {
  require_argument(function != nullptr, "function is null");
  return [function, data](const std::shared_ptr<LibraryStream>& stream) {
    void* const interop = InteropObject::create(stream);
    function(interop, data);
    InteropObject::forget(interop);
  };
}

}  // namespace

sluice_status sluice_queue_create(int device, sluice_queue* queue) {
  return create(__func__, queue, [&] {
    return QueueHandle{std::make_shared<linalg::CallQueue>(the_runtime().device_for_api(device))};
  });
}

sluice_status sluice_queue_create_from_interop(void* interop, sluice_queue* queue) {
  return create(__func__, queue,
                [&] { return QueueHandle{require_object(interop)->ensure_queue(), interop}; });
}

sluice_status sluice_queue_synchronize(sluice_queue queue) {
  return synchronize(__func__, queue, false);
}

sluice_status sluice_queue_destroy(sluice_queue queue) {
  return queue == nullptr ? SLUICE_SUCCESS : synchronize(__func__, queue, true);
}

sluice_status sluice_queue_wait(sluice_queue queue, sluice_queue other) {
  return public_call(__func__, [&] {
    QueueHandle::find(queue)->queue->follow(QueueHandle::find(other, "other")->queue->end());
  });
}

sluice_status sluice_queue_after_stream(sluice_queue queue) {
  return public_call(__func__, [&] {
    const auto handle = QueueHandle::find(queue);
    handle->queue->follow(object_of(*handle)->end_of_stream());
  });
}

sluice_status sluice_queue_before_stream(sluice_queue queue) {
  return public_call(__func__, [&] {
    const auto handle = QueueHandle::find(queue);
    const auto object = object_of(*handle);
    clear_the_way(*handle->queue);
    object->order_after(handle->queue->end().wait_until_issued());
  });
}

sluice_status sluice_call(sluice_blocking_function function, void* data, sluice_queue queue) {
  return public_call(
      __func__, [&] { QueueHandle::find(queue)->queue->add(with_own_object(function, data)); });
}

sluice_status sluice_enqueue_blocking_function(void* interop, sluice_blocking_function function,
                                               void* data) {
  return public_call(__func__, [&] {
    process::require_usable();
    const auto object = require_object(interop);
    linalg::Function wrapped = with_own_object(function, data);
    const std::shared_ptr<linalg::CallQueue> queue = object->ensure_queue();
    if (object->stream_is_used()) queue->follow(object->end_of_stream());
    queue->add(std::move(wrapped));
  });
}
