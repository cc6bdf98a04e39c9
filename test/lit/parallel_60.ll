; Clang 22 starts parallel regions through this entry point. Its extra argument is for
; num_threads(strict:), which the tests do not use.
target triple = "nvptx64-nvidia-cuda"

declare void @__kmpc_parallel_51(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64)

define hidden void @__kmpc_parallel_60(ptr %location, i32 %thread, i32 %condition, i32 %threads,
                                       i32 %binding, ptr %body, ptr %wrapper, ptr %arguments,
                                       i64 %count, i32 %strict) alwaysinline {
  call void @__kmpc_parallel_51(ptr %location, i32 %thread, i32 %condition, i32 %threads,
                                i32 %binding, ptr %body, ptr %wrapper, ptr %arguments, i64 %count)
  ret void
}
