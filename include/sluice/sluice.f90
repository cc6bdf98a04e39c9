! Sluice's queues, linear algebra, events and timers for Fortran 2018. Compile this file with the
! program. The C headers say what each function does; all return a status.
!
! An array on a device is a contiguous pointer array, from sluice_allocate and c_f_pointer, which the
! host must not read. Host variables that calls write should be asynchronous or volatile.
module sluice
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_f_pointer, c_float, c_int, c_null_char, &
      c_null_ptr, c_ptr, c_ptrdiff_t, c_size_t
  implicit none
  private :: c_char, c_double, c_f_pointer, c_float, c_int, c_null_char, c_null_ptr, c_ptr, &
      c_ptrdiff_t, c_size_t

  enum, bind(c)
    enumerator :: SLUICE_SUCCESS, SLUICE_INVALID_ARGUMENT, SLUICE_DEVICE_FAILURE, &
        SLUICE_NUMERICAL_FAILURE
  end enum

  type, bind(c) :: sluice_queue
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: sluice_event
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: sluice_timer
    type(c_ptr) :: handle = c_null_ptr
  end type

  abstract interface
    subroutine sluice_blocking_function(interop, data) bind(c)
      import
      type(c_ptr), value :: interop, data
    end subroutine
  end interface

  interface
    integer(c_int) function sluice_device_count(count) bind(c)
      import
      integer(c_int), intent(out) :: count
    end function

    integer(c_int) function sluice_default_device(device) bind(c)
      import
      integer(c_int), intent(out) :: device
    end function

    integer(c_int) function sluice_allocate(device, bytes, memory) bind(c)
      import
      integer(c_int), value :: device
      integer(c_size_t), value :: bytes
      type(c_ptr), intent(out) :: memory
    end function

    integer(c_int) function sluice_free(memory) bind(c)
      import
      type(c_ptr), value :: memory
    end function

    integer(c_int) function sluice_queue_create(device, queue) bind(c)
      import
      integer(c_int), value :: device
      type(sluice_queue), intent(out) :: queue
    end function

    integer(c_int) function sluice_queue_create_from_interop(interop, queue) bind(c)
      import
      type(c_ptr), value :: interop
      type(sluice_queue), intent(out) :: queue
    end function

    integer(c_int) function sluice_queue_synchronize(queue) bind(c)
      import
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_queue_destroy(queue) bind(c)
      import
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_queue_wait(queue, other) bind(c)
      import
      type(sluice_queue), value :: queue, other
    end function

    integer(c_int) function sluice_queue_after_stream(queue) bind(c)
      import
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_queue_before_stream(queue) bind(c)
      import
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_call(function, data, queue) bind(c)
      import
      procedure(sluice_blocking_function) :: function
      type(c_ptr), value :: data
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_enqueue_blocking_function(interop, function, data) bind(c)
      import
      type(c_ptr), value :: interop, data
      procedure(sluice_blocking_function) :: function
    end function

    integer(c_int) function sluice_memcpy(to, from, bytes, queue) bind(c)
      import
      type(*), asynchronous :: to(*)
      type(*), asynchronous, intent(in) :: from(*)
      integer(c_size_t), value :: bytes
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_scopy_matrix(m, n, a, lda, b, ldb, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda, ldb
      real(c_float), asynchronous, intent(in) :: a(*)
      real(c_float), asynchronous :: b(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dcopy_matrix(m, n, a, lda, b, ldb, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda, ldb
      real(c_double), asynchronous, intent(in) :: a(*)
      real(c_double), asynchronous :: b(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, &
        c, ldc, queue) bind(c)
      import
      character(kind=c_char), value :: transa, transb
      integer(c_int), value :: m, n, k, lda, ldb, ldc
      real(c_float), value :: alpha, beta
      real(c_float), asynchronous, intent(in) :: a(*), b(*)
      real(c_float), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, &
        c, ldc, queue) bind(c)
      import
      character(kind=c_char), value :: transa, transb
      integer(c_int), value :: m, n, k, lda, ldb, ldc
      real(c_double), value :: alpha, beta
      real(c_double), asynchronous, intent(in) :: a(*), b(*)
      real(c_double), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgemv(trans, m, n, alpha, a, lda, x, incx, beta, y, incy, &
        queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, lda, incx, incy
      real(c_float), value :: alpha, beta
      real(c_float), asynchronous, intent(in) :: a(*), x(*)
      real(c_float), asynchronous :: y(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgemv(trans, m, n, alpha, a, lda, x, incx, beta, y, incy, &
        queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, lda, incx, incy
      real(c_double), value :: alpha, beta
      real(c_double), asynchronous, intent(in) :: a(*), x(*)
      real(c_double), asynchronous :: y(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_saxpy(n, alpha, x, incx, y, incy, queue) bind(c)
      import
      integer(c_int), value :: n, incx, incy
      real(c_float), value :: alpha
      real(c_float), asynchronous, intent(in) :: x(*)
      real(c_float), asynchronous :: y(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_daxpy(n, alpha, x, incx, y, incy, queue) bind(c)
      import
      integer(c_int), value :: n, incx, incy
      real(c_double), value :: alpha
      real(c_double), asynchronous, intent(in) :: x(*)
      real(c_double), asynchronous :: y(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sdot(n, x, incx, y, incy, result, queue) bind(c)
      import
      integer(c_int), value :: n, incx, incy
      real(c_float), asynchronous, intent(in) :: x(*), y(*)
      real(c_float), asynchronous :: result
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_ddot(n, x, incx, y, incy, result, queue) bind(c)
      import
      integer(c_int), value :: n, incx, incy
      real(c_double), asynchronous, intent(in) :: x(*), y(*)
      real(c_double), asynchronous :: result
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_snrm2(n, x, incx, result, queue) bind(c)
      import
      integer(c_int), value :: n, incx
      real(c_float), asynchronous, intent(in) :: x(*)
      real(c_float), asynchronous :: result
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dnrm2(n, x, incx, result, queue) bind(c)
      import
      integer(c_int), value :: n, incx
      real(c_double), asynchronous, intent(in) :: x(*)
      real(c_double), asynchronous :: result
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_strsm(side, uplo, transa, diag, m, n, alpha, a, lda, b, &
        ldb, queue) bind(c)
      import
      character(kind=c_char), value :: side, uplo, transa, diag
      integer(c_int), value :: m, n, lda, ldb
      real(c_float), value :: alpha
      real(c_float), asynchronous, intent(in) :: a(*)
      real(c_float), asynchronous :: b(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dtrsm(side, uplo, transa, diag, m, n, alpha, a, lda, b, &
        ldb, queue) bind(c)
      import
      character(kind=c_char), value :: side, uplo, transa, diag
      integer(c_int), value :: m, n, lda, ldb
      real(c_double), value :: alpha
      real(c_double), asynchronous, intent(in) :: a(*)
      real(c_double), asynchronous :: b(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_ssyrk(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, &
        queue) bind(c)
      import
      character(kind=c_char), value :: uplo, trans
      integer(c_int), value :: n, k, lda, ldc
      real(c_float), value :: alpha, beta
      real(c_float), asynchronous, intent(in) :: a(*)
      real(c_float), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dsyrk(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, &
        queue) bind(c)
      import
      character(kind=c_char), value :: uplo, trans
      integer(c_int), value :: n, k, lda, ldc
      real(c_double), value :: alpha, beta
      real(c_double), asynchronous, intent(in) :: a(*)
      real(c_double), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_spotrf(uplo, n, a, lda, info, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, lda
      real(c_float), asynchronous :: a(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dpotrf(uplo, n, a, lda, info, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, lda
      real(c_double), asynchronous :: a(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_spotrs(uplo, n, nrhs, a, lda, b, ldb, info, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, nrhs, lda, ldb
      real(c_float), asynchronous, intent(in) :: a(*)
      real(c_float), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dpotrs(uplo, n, nrhs, a, lda, b, ldb, info, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, nrhs, lda, ldb
      real(c_double), asynchronous, intent(in) :: a(*)
      real(c_double), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgetrf(m, n, a, lda, ipiv, info, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda
      real(c_float), asynchronous :: a(*)
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgetrf(m, n, a, lda, ipiv, info, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda
      real(c_double), asynchronous :: a(*)
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgetrs(trans, n, nrhs, a, lda, ipiv, b, ldb, info, queue) &
        bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: n, nrhs, lda, ldb
      real(c_float), asynchronous, intent(in) :: a(*)
      integer(c_int), asynchronous, intent(in) :: ipiv(*)
      real(c_float), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgetrs(trans, n, nrhs, a, lda, ipiv, b, ldb, info, queue) &
        bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: n, nrhs, lda, ldb
      real(c_double), asynchronous, intent(in) :: a(*)
      integer(c_int), asynchronous, intent(in) :: ipiv(*)
      real(c_double), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgeqrf(m, n, a, lda, tau, info, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda
      real(c_float), asynchronous :: a(*), tau(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgeqrf(m, n, a, lda, tau, info, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda
      real(c_double), asynchronous :: a(*), tau(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sormqr(side, trans, m, n, k, a, lda, tau, c, ldc, info, &
        queue) bind(c)
      import
      character(kind=c_char), value :: side, trans
      integer(c_int), value :: m, n, k, lda, ldc
      real(c_float), asynchronous, intent(in) :: a(*), tau(*)
      real(c_float), asynchronous :: c(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dormqr(side, trans, m, n, k, a, lda, tau, c, ldc, info, &
        queue) bind(c)
      import
      character(kind=c_char), value :: side, trans
      integer(c_int), value :: m, n, k, lda, ldc
      real(c_double), asynchronous, intent(in) :: a(*), tau(*)
      real(c_double), asynchronous :: c(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgels(trans, m, n, nrhs, a, lda, b, ldb, info, queue) &
        bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, nrhs, lda, ldb
      real(c_float), asynchronous :: a(*), b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgels(trans, m, n, nrhs, a, lda, b, ldb, info, queue) &
        bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, nrhs, lda, ldb
      real(c_double), asynchronous :: a(*), b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_ssyevd(jobz, uplo, n, a, lda, w, info, queue) bind(c)
      import
      character(kind=c_char), value :: jobz, uplo
      integer(c_int), value :: n, lda
      real(c_float), asynchronous :: a(*), w(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dsyevd(jobz, uplo, n, a, lda, w, info, queue) bind(c)
      import
      character(kind=c_char), value :: jobz, uplo
      integer(c_int), value :: n, lda
      real(c_double), asynchronous :: a(*), w(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_ssyevj(jobz, uplo, n, a, lda, w, info, queue) bind(c)
      import
      character(kind=c_char), value :: jobz, uplo
      integer(c_int), value :: n, lda
      real(c_float), asynchronous :: a(*), w(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dsyevj(jobz, uplo, n, a, lda, w, info, queue) bind(c)
      import
      character(kind=c_char), value :: jobz, uplo
      integer(c_int), value :: n, lda
      real(c_double), asynchronous :: a(*), w(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgesvdj(jobz, m, n, a, lda, s, u, ldu, v, ldv, info, queue) &
        bind(c)
      import
      character(kind=c_char), value :: jobz
      integer(c_int), value :: m, n, lda, ldu, ldv
      real(c_float), asynchronous :: a(*), s(*), u(*), v(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgesvdj(jobz, m, n, a, lda, s, u, ldu, v, ldv, info, queue) &
        bind(c)
      import
      character(kind=c_char), value :: jobz
      integer(c_int), value :: m, n, lda, ldu, ldv
      real(c_double), asynchronous :: a(*), s(*), u(*), v(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgemm_strided_batched(transa, transb, m, n, k, alpha, a, &
        lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, count, queue) bind(c)
      import
      character(kind=c_char), value :: transa, transb
      integer(c_int), value :: m, n, k, lda, ldb, ldc, count
      real(c_float), value :: alpha, beta
      real(c_float), asynchronous, intent(in) :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b, stride_c
      real(c_float), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgemm_strided_batched(transa, transb, m, n, k, alpha, a, &
        lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, count, queue) bind(c)
      import
      character(kind=c_char), value :: transa, transb
      integer(c_int), value :: m, n, k, lda, ldb, ldc, count
      real(c_double), value :: alpha, beta
      real(c_double), asynchronous, intent(in) :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b, stride_c
      real(c_double), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_spotrf_strided_batched(uplo, n, a, lda, stride_a, info, &
        count, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, lda, count
      real(c_float), asynchronous :: a(*)
      integer(c_ptrdiff_t), value :: stride_a
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dpotrf_strided_batched(uplo, n, a, lda, stride_a, info, &
        count, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, lda, count
      real(c_double), asynchronous :: a(*)
      integer(c_ptrdiff_t), value :: stride_a
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgels_strided_batched(trans, m, n, nrhs, a, lda, stride_a, &
        b, ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, nrhs, lda, ldb, count
      real(c_float), asynchronous :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgels_strided_batched(trans, m, n, nrhs, a, lda, stride_a, &
        b, ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, nrhs, lda, ldb, count
      real(c_double), asynchronous :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_ssyev_strided_batched(jobz, uplo, n, a, lda, stride_a, w, &
        stride_w, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: jobz, uplo
      integer(c_int), value :: n, lda, count
      real(c_float), asynchronous :: a(*), w(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_w
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dsyev_strided_batched(jobz, uplo, n, a, lda, stride_a, w, &
        stride_w, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: jobz, uplo
      integer(c_int), value :: n, lda, count
      real(c_double), asynchronous :: a(*), w(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_w
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_event_create(event) bind(c)
      import
      type(sluice_event), intent(out) :: event
    end function

    integer(c_int) function sluice_event_destroy(event) bind(c)
      import
      type(sluice_event), value :: event
    end function

    integer(c_int) function sluice_event_record(event, queue) bind(c)
      import
      type(sluice_event), value :: event
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_event_record_on_interop(event, interop) bind(c)
      import
      type(sluice_event), value :: event
      type(c_ptr), value :: interop
    end function

    integer(c_int) function sluice_event_query(event, is_reached) bind(c)
      import
      type(sluice_event), value :: event
      integer(c_int), intent(out) :: is_reached
    end function

    integer(c_int) function sluice_event_synchronize(event) bind(c)
      import
      type(sluice_event), value :: event
    end function

    integer(c_int) function sluice_queue_wait_event(queue, event) bind(c)
      import
      type(sluice_queue), value :: queue
      type(sluice_event), value :: event
    end function

    integer(c_int) function sluice_event_elapsed(start, stop, seconds) bind(c)
      import
      type(sluice_event), value :: start, stop
      real(c_double), intent(out) :: seconds
    end function

    integer(c_int) function sluice_timer_start(timer) bind(c)
      import
      type(sluice_timer), intent(out) :: timer
    end function

    integer(c_int) function sluice_timer_stop(timer, seconds, count) bind(c)
      import
      type(sluice_timer), value :: timer
      real(c_double), intent(out) :: seconds(*)
      integer(c_int), value :: count
    end function
  end interface

contains

  ! Why the calling thread's last failed call failed.
  function sluice_last_error() result(text)
    character(len=:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: length
    interface
      type(c_ptr) function last_error_text() bind(c, name="sluice_last_error")
        import
      end function
    end interface

    call c_f_pointer(last_error_text(), letters, [huge(length)])
    length = 0
    do while (letters(length + 1) /= c_null_char)
      length = length + 1
    end do
    allocate (character(len=length) :: text)
    text = transfer(letters(1:length), text)
  end function

  ! Stops the program with that text unless the status is SLUICE_SUCCESS.
  subroutine sluice_check(status)
    integer(c_int), intent(in) :: status
    character(len=:), allocatable :: text

    if (status == SLUICE_SUCCESS) return
    text = sluice_last_error()
    error stop text
  end subroutine

end module
