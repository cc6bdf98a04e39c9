! Sluice's queues, linear algebra, events and timers for Fortran 2018. Compile this file with the
! program. The C headers say what each function does; all return a status.
!
! An array on a device is a contiguous pointer array, from sluice_allocate and c_f_pointer, which the
! host must not read. Host variables that calls write should be asynchronous or volatile.
module sluice
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_double_complex, c_f_pointer, c_float, &
      c_float_complex, c_int, c_null_char, c_null_ptr, c_ptr, c_ptrdiff_t, c_size_t
  implicit none
  private :: c_char, c_double, c_double_complex, c_f_pointer, c_float, c_float_complex, c_int, &
      c_null_char, c_null_ptr, c_ptr, c_ptrdiff_t, c_size_t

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

    integer(c_int) function sluice_ccopy_matrix(m, n, a, lda, b, ldb, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda, ldb
      complex(c_float_complex), asynchronous, intent(in) :: a(*)
      complex(c_float_complex), asynchronous :: b(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zcopy_matrix(m, n, a, lda, b, ldb, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda, ldb
      complex(c_double_complex), asynchronous, intent(in) :: a(*)
      complex(c_double_complex), asynchronous :: b(*)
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

    integer(c_int) function sluice_cgemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, &
        c, ldc, queue) bind(c)
      import
      character(kind=c_char), value :: transa, transb
      integer(c_int), value :: m, n, k, lda, ldb, ldc
      complex(c_float_complex), value :: alpha, beta
      complex(c_float_complex), asynchronous, intent(in) :: a(*), b(*)
      complex(c_float_complex), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, &
        c, ldc, queue) bind(c)
      import
      character(kind=c_char), value :: transa, transb
      integer(c_int), value :: m, n, k, lda, ldb, ldc
      complex(c_double_complex), value :: alpha, beta
      complex(c_double_complex), asynchronous, intent(in) :: a(*), b(*)
      complex(c_double_complex), asynchronous :: c(*)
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

    integer(c_int) function sluice_cgemv(trans, m, n, alpha, a, lda, x, incx, beta, y, incy, &
        queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, lda, incx, incy
      complex(c_float_complex), value :: alpha, beta
      complex(c_float_complex), asynchronous, intent(in) :: a(*), x(*)
      complex(c_float_complex), asynchronous :: y(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgemv(trans, m, n, alpha, a, lda, x, incx, beta, y, incy, &
        queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, lda, incx, incy
      complex(c_double_complex), value :: alpha, beta
      complex(c_double_complex), asynchronous, intent(in) :: a(*), x(*)
      complex(c_double_complex), asynchronous :: y(*)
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

    integer(c_int) function sluice_caxpy(n, alpha, x, incx, y, incy, queue) bind(c)
      import
      integer(c_int), value :: n, incx, incy
      complex(c_float_complex), value :: alpha
      complex(c_float_complex), asynchronous, intent(in) :: x(*)
      complex(c_float_complex), asynchronous :: y(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zaxpy(n, alpha, x, incx, y, incy, queue) bind(c)
      import
      integer(c_int), value :: n, incx, incy
      complex(c_double_complex), value :: alpha
      complex(c_double_complex), asynchronous, intent(in) :: x(*)
      complex(c_double_complex), asynchronous :: y(*)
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

    integer(c_int) function sluice_cdotu(n, x, incx, y, incy, result, queue) bind(c)
      import
      integer(c_int), value :: n, incx, incy
      complex(c_float_complex), asynchronous, intent(in) :: x(*), y(*)
      complex(c_float_complex), asynchronous :: result
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zdotu(n, x, incx, y, incy, result, queue) bind(c)
      import
      integer(c_int), value :: n, incx, incy
      complex(c_double_complex), asynchronous, intent(in) :: x(*), y(*)
      complex(c_double_complex), asynchronous :: result
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_cdotc(n, x, incx, y, incy, result, queue) bind(c)
      import
      integer(c_int), value :: n, incx, incy
      complex(c_float_complex), asynchronous, intent(in) :: x(*), y(*)
      complex(c_float_complex), asynchronous :: result
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zdotc(n, x, incx, y, incy, result, queue) bind(c)
      import
      integer(c_int), value :: n, incx, incy
      complex(c_double_complex), asynchronous, intent(in) :: x(*), y(*)
      complex(c_double_complex), asynchronous :: result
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

    integer(c_int) function sluice_scnrm2(n, x, incx, result, queue) bind(c)
      import
      integer(c_int), value :: n, incx
      complex(c_float_complex), asynchronous, intent(in) :: x(*)
      real(c_float), asynchronous :: result
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dznrm2(n, x, incx, result, queue) bind(c)
      import
      integer(c_int), value :: n, incx
      complex(c_double_complex), asynchronous, intent(in) :: x(*)
      real(c_double), asynchronous :: result
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_strsm(side, uplo, transa, diag, m, n, alpha, a, lda, b, ldb, &
        queue) bind(c)
      import
      character(kind=c_char), value :: side, uplo, transa, diag
      integer(c_int), value :: m, n, lda, ldb
      real(c_float), value :: alpha
      real(c_float), asynchronous, intent(in) :: a(*)
      real(c_float), asynchronous :: b(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dtrsm(side, uplo, transa, diag, m, n, alpha, a, lda, b, ldb, &
        queue) bind(c)
      import
      character(kind=c_char), value :: side, uplo, transa, diag
      integer(c_int), value :: m, n, lda, ldb
      real(c_double), value :: alpha
      real(c_double), asynchronous, intent(in) :: a(*)
      real(c_double), asynchronous :: b(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_ctrsm(side, uplo, transa, diag, m, n, alpha, a, lda, b, ldb, &
        queue) bind(c)
      import
      character(kind=c_char), value :: side, uplo, transa, diag
      integer(c_int), value :: m, n, lda, ldb
      complex(c_float_complex), value :: alpha
      complex(c_float_complex), asynchronous, intent(in) :: a(*)
      complex(c_float_complex), asynchronous :: b(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_ztrsm(side, uplo, transa, diag, m, n, alpha, a, lda, b, ldb, &
        queue) bind(c)
      import
      character(kind=c_char), value :: side, uplo, transa, diag
      integer(c_int), value :: m, n, lda, ldb
      complex(c_double_complex), value :: alpha
      complex(c_double_complex), asynchronous, intent(in) :: a(*)
      complex(c_double_complex), asynchronous :: b(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_ssyrk(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, queue) &
        bind(c)
      import
      character(kind=c_char), value :: uplo, trans
      integer(c_int), value :: n, k, lda, ldc
      real(c_float), value :: alpha, beta
      real(c_float), asynchronous, intent(in) :: a(*)
      real(c_float), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dsyrk(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, queue) &
        bind(c)
      import
      character(kind=c_char), value :: uplo, trans
      integer(c_int), value :: n, k, lda, ldc
      real(c_double), value :: alpha, beta
      real(c_double), asynchronous, intent(in) :: a(*)
      real(c_double), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_csyrk(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, queue) &
        bind(c)
      import
      character(kind=c_char), value :: uplo, trans
      integer(c_int), value :: n, k, lda, ldc
      complex(c_float_complex), value :: alpha, beta
      complex(c_float_complex), asynchronous, intent(in) :: a(*)
      complex(c_float_complex), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zsyrk(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, queue) &
        bind(c)
      import
      character(kind=c_char), value :: uplo, trans
      integer(c_int), value :: n, k, lda, ldc
      complex(c_double_complex), value :: alpha, beta
      complex(c_double_complex), asynchronous, intent(in) :: a(*)
      complex(c_double_complex), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_cherk(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, queue) &
        bind(c)
      import
      character(kind=c_char), value :: uplo, trans
      integer(c_int), value :: n, k, lda, ldc
      real(c_float), value :: alpha, beta
      complex(c_float_complex), asynchronous, intent(in) :: a(*)
      complex(c_float_complex), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zherk(uplo, trans, n, k, alpha, a, lda, beta, c, ldc, queue) &
        bind(c)
      import
      character(kind=c_char), value :: uplo, trans
      integer(c_int), value :: n, k, lda, ldc
      real(c_double), value :: alpha, beta
      complex(c_double_complex), asynchronous, intent(in) :: a(*)
      complex(c_double_complex), asynchronous :: c(*)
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

    integer(c_int) function sluice_cpotrf(uplo, n, a, lda, info, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, lda
      complex(c_float_complex), asynchronous :: a(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zpotrf(uplo, n, a, lda, info, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, lda
      complex(c_double_complex), asynchronous :: a(*)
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

    integer(c_int) function sluice_cpotrs(uplo, n, nrhs, a, lda, b, ldb, info, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, nrhs, lda, ldb
      complex(c_float_complex), asynchronous, intent(in) :: a(*)
      complex(c_float_complex), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zpotrs(uplo, n, nrhs, a, lda, b, ldb, info, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, nrhs, lda, ldb
      complex(c_double_complex), asynchronous, intent(in) :: a(*)
      complex(c_double_complex), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sposv(uplo, n, nrhs, a, lda, b, ldb, info, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, nrhs, lda, ldb
      real(c_float), asynchronous :: a(*), b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dposv(uplo, n, nrhs, a, lda, b, ldb, info, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, nrhs, lda, ldb
      real(c_double), asynchronous :: a(*), b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_cposv(uplo, n, nrhs, a, lda, b, ldb, info, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, nrhs, lda, ldb
      complex(c_float_complex), asynchronous :: a(*), b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zposv(uplo, n, nrhs, a, lda, b, ldb, info, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, nrhs, lda, ldb
      complex(c_double_complex), asynchronous :: a(*), b(*)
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

    integer(c_int) function sluice_cgetrf(m, n, a, lda, ipiv, info, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda
      complex(c_float_complex), asynchronous :: a(*)
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgetrf(m, n, a, lda, ipiv, info, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda
      complex(c_double_complex), asynchronous :: a(*)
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

    integer(c_int) function sluice_cgetrs(trans, n, nrhs, a, lda, ipiv, b, ldb, info, queue) &
        bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: n, nrhs, lda, ldb
      complex(c_float_complex), asynchronous, intent(in) :: a(*)
      integer(c_int), asynchronous, intent(in) :: ipiv(*)
      complex(c_float_complex), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgetrs(trans, n, nrhs, a, lda, ipiv, b, ldb, info, queue) &
        bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: n, nrhs, lda, ldb
      complex(c_double_complex), asynchronous, intent(in) :: a(*)
      integer(c_int), asynchronous, intent(in) :: ipiv(*)
      complex(c_double_complex), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgesv(n, nrhs, a, lda, ipiv, b, ldb, info, queue) bind(c)
      import
      integer(c_int), value :: n, nrhs, lda, ldb
      real(c_float), asynchronous :: a(*), b(*)
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgesv(n, nrhs, a, lda, ipiv, b, ldb, info, queue) bind(c)
      import
      integer(c_int), value :: n, nrhs, lda, ldb
      real(c_double), asynchronous :: a(*), b(*)
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_cgesv(n, nrhs, a, lda, ipiv, b, ldb, info, queue) bind(c)
      import
      integer(c_int), value :: n, nrhs, lda, ldb
      complex(c_float_complex), asynchronous :: a(*), b(*)
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgesv(n, nrhs, a, lda, ipiv, b, ldb, info, queue) bind(c)
      import
      integer(c_int), value :: n, nrhs, lda, ldb
      complex(c_double_complex), asynchronous :: a(*), b(*)
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgetri(n, a, lda, ipiv, info, queue) bind(c)
      import
      integer(c_int), value :: n, lda
      real(c_float), asynchronous :: a(*)
      integer(c_int), asynchronous, intent(in) :: ipiv(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgetri(n, a, lda, ipiv, info, queue) bind(c)
      import
      integer(c_int), value :: n, lda
      real(c_double), asynchronous :: a(*)
      integer(c_int), asynchronous, intent(in) :: ipiv(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_cgetri(n, a, lda, ipiv, info, queue) bind(c)
      import
      integer(c_int), value :: n, lda
      complex(c_float_complex), asynchronous :: a(*)
      integer(c_int), asynchronous, intent(in) :: ipiv(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgetri(n, a, lda, ipiv, info, queue) bind(c)
      import
      integer(c_int), value :: n, lda
      complex(c_double_complex), asynchronous :: a(*)
      integer(c_int), asynchronous, intent(in) :: ipiv(*)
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

    integer(c_int) function sluice_cgeqrf(m, n, a, lda, tau, info, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda
      complex(c_float_complex), asynchronous :: a(*), tau(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgeqrf(m, n, a, lda, tau, info, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda
      complex(c_double_complex), asynchronous :: a(*), tau(*)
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

    integer(c_int) function sluice_cunmqr(side, trans, m, n, k, a, lda, tau, c, ldc, info, &
        queue) bind(c)
      import
      character(kind=c_char), value :: side, trans
      integer(c_int), value :: m, n, k, lda, ldc
      complex(c_float_complex), asynchronous, intent(in) :: a(*), tau(*)
      complex(c_float_complex), asynchronous :: c(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zunmqr(side, trans, m, n, k, a, lda, tau, c, ldc, info, &
        queue) bind(c)
      import
      character(kind=c_char), value :: side, trans
      integer(c_int), value :: m, n, k, lda, ldc
      complex(c_double_complex), asynchronous, intent(in) :: a(*), tau(*)
      complex(c_double_complex), asynchronous :: c(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgels(trans, m, n, nrhs, a, lda, b, ldb, info, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, nrhs, lda, ldb
      real(c_float), asynchronous :: a(*), b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgels(trans, m, n, nrhs, a, lda, b, ldb, info, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, nrhs, lda, ldb
      real(c_double), asynchronous :: a(*), b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_cgels(trans, m, n, nrhs, a, lda, b, ldb, info, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, nrhs, lda, ldb
      complex(c_float_complex), asynchronous :: a(*), b(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgels(trans, m, n, nrhs, a, lda, b, ldb, info, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, nrhs, lda, ldb
      complex(c_double_complex), asynchronous :: a(*), b(*)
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

    integer(c_int) function sluice_cheevd(jobz, uplo, n, a, lda, w, info, queue) bind(c)
      import
      character(kind=c_char), value :: jobz, uplo
      integer(c_int), value :: n, lda
      complex(c_float_complex), asynchronous :: a(*)
      real(c_float), asynchronous :: w(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zheevd(jobz, uplo, n, a, lda, w, info, queue) bind(c)
      import
      character(kind=c_char), value :: jobz, uplo
      integer(c_int), value :: n, lda
      complex(c_double_complex), asynchronous :: a(*)
      real(c_double), asynchronous :: w(*)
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

    integer(c_int) function sluice_cheevj(jobz, uplo, n, a, lda, w, info, queue) bind(c)
      import
      character(kind=c_char), value :: jobz, uplo
      integer(c_int), value :: n, lda
      complex(c_float_complex), asynchronous :: a(*)
      real(c_float), asynchronous :: w(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zheevj(jobz, uplo, n, a, lda, w, info, queue) bind(c)
      import
      character(kind=c_char), value :: jobz, uplo
      integer(c_int), value :: n, lda
      complex(c_double_complex), asynchronous :: a(*)
      real(c_double), asynchronous :: w(*)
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

    integer(c_int) function sluice_cgesvdj(jobz, m, n, a, lda, s, u, ldu, v, ldv, info, queue) &
        bind(c)
      import
      character(kind=c_char), value :: jobz
      integer(c_int), value :: m, n, lda, ldu, ldv
      complex(c_float_complex), asynchronous :: a(*), u(*), v(*)
      real(c_float), asynchronous :: s(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgesvdj(jobz, m, n, a, lda, s, u, ldu, v, ldv, info, queue) &
        bind(c)
      import
      character(kind=c_char), value :: jobz
      integer(c_int), value :: m, n, lda, ldu, ldv
      complex(c_double_complex), asynchronous :: a(*), u(*), v(*)
      real(c_double), asynchronous :: s(*)
      integer(c_int), asynchronous, optional :: info
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgemm_strided_batched(transa, transb, m, n, k, alpha, a, lda, &
        stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, count, queue) bind(c)
      import
      character(kind=c_char), value :: transa, transb
      integer(c_int), value :: m, n, k, lda, ldb, ldc, count
      real(c_float), value :: alpha, beta
      real(c_float), asynchronous, intent(in) :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b, stride_c
      real(c_float), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgemm_strided_batched(transa, transb, m, n, k, alpha, a, lda, &
        stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, count, queue) bind(c)
      import
      character(kind=c_char), value :: transa, transb
      integer(c_int), value :: m, n, k, lda, ldb, ldc, count
      real(c_double), value :: alpha, beta
      real(c_double), asynchronous, intent(in) :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b, stride_c
      real(c_double), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_cgemm_strided_batched(transa, transb, m, n, k, alpha, a, lda, &
        stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, count, queue) bind(c)
      import
      character(kind=c_char), value :: transa, transb
      integer(c_int), value :: m, n, k, lda, ldb, ldc, count
      complex(c_float_complex), value :: alpha, beta
      complex(c_float_complex), asynchronous, intent(in) :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b, stride_c
      complex(c_float_complex), asynchronous :: c(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgemm_strided_batched(transa, transb, m, n, k, alpha, a, lda, &
        stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, count, queue) bind(c)
      import
      character(kind=c_char), value :: transa, transb
      integer(c_int), value :: m, n, k, lda, ldb, ldc, count
      complex(c_double_complex), value :: alpha, beta
      complex(c_double_complex), asynchronous, intent(in) :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b, stride_c
      complex(c_double_complex), asynchronous :: c(*)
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

    integer(c_int) function sluice_cpotrf_strided_batched(uplo, n, a, lda, stride_a, info, &
        count, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, lda, count
      complex(c_float_complex), asynchronous :: a(*)
      integer(c_ptrdiff_t), value :: stride_a
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zpotrf_strided_batched(uplo, n, a, lda, stride_a, info, &
        count, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, lda, count
      complex(c_double_complex), asynchronous :: a(*)
      integer(c_ptrdiff_t), value :: stride_a
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_spotrs_strided_batched(uplo, n, nrhs, a, lda, stride_a, b, &
        ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, nrhs, lda, ldb, count
      real(c_float), asynchronous, intent(in) :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b
      real(c_float), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dpotrs_strided_batched(uplo, n, nrhs, a, lda, stride_a, b, &
        ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, nrhs, lda, ldb, count
      real(c_double), asynchronous, intent(in) :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b
      real(c_double), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_cpotrs_strided_batched(uplo, n, nrhs, a, lda, stride_a, b, &
        ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, nrhs, lda, ldb, count
      complex(c_float_complex), asynchronous, intent(in) :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b
      complex(c_float_complex), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zpotrs_strided_batched(uplo, n, nrhs, a, lda, stride_a, b, &
        ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: uplo
      integer(c_int), value :: n, nrhs, lda, ldb, count
      complex(c_double_complex), asynchronous, intent(in) :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b
      complex(c_double_complex), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgetrf_strided_batched(m, n, a, lda, stride_a, ipiv, &
        stride_ipiv, info, count, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda, count
      real(c_float), asynchronous :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_ipiv
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgetrf_strided_batched(m, n, a, lda, stride_a, ipiv, &
        stride_ipiv, info, count, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda, count
      real(c_double), asynchronous :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_ipiv
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_cgetrf_strided_batched(m, n, a, lda, stride_a, ipiv, &
        stride_ipiv, info, count, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda, count
      complex(c_float_complex), asynchronous :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_ipiv
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgetrf_strided_batched(m, n, a, lda, stride_a, ipiv, &
        stride_ipiv, info, count, queue) bind(c)
      import
      integer(c_int), value :: m, n, lda, count
      complex(c_double_complex), asynchronous :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_ipiv
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgetrs_strided_batched(trans, n, nrhs, a, lda, stride_a, &
        ipiv, stride_ipiv, b, ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: n, nrhs, lda, ldb, count
      real(c_float), asynchronous, intent(in) :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_ipiv, stride_b
      integer(c_int), asynchronous, intent(in) :: ipiv(*)
      real(c_float), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgetrs_strided_batched(trans, n, nrhs, a, lda, stride_a, &
        ipiv, stride_ipiv, b, ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: n, nrhs, lda, ldb, count
      real(c_double), asynchronous, intent(in) :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_ipiv, stride_b
      integer(c_int), asynchronous, intent(in) :: ipiv(*)
      real(c_double), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_cgetrs_strided_batched(trans, n, nrhs, a, lda, stride_a, &
        ipiv, stride_ipiv, b, ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: n, nrhs, lda, ldb, count
      complex(c_float_complex), asynchronous, intent(in) :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_ipiv, stride_b
      integer(c_int), asynchronous, intent(in) :: ipiv(*)
      complex(c_float_complex), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgetrs_strided_batched(trans, n, nrhs, a, lda, stride_a, &
        ipiv, stride_ipiv, b, ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: n, nrhs, lda, ldb, count
      complex(c_double_complex), asynchronous, intent(in) :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_ipiv, stride_b
      integer(c_int), asynchronous, intent(in) :: ipiv(*)
      complex(c_double_complex), asynchronous :: b(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgesv_strided_batched(n, nrhs, a, lda, stride_a, ipiv, &
        stride_ipiv, b, ldb, stride_b, info, count, queue) bind(c)
      import
      integer(c_int), value :: n, nrhs, lda, ldb, count
      real(c_float), asynchronous :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_ipiv, stride_b
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgesv_strided_batched(n, nrhs, a, lda, stride_a, ipiv, &
        stride_ipiv, b, ldb, stride_b, info, count, queue) bind(c)
      import
      integer(c_int), value :: n, nrhs, lda, ldb, count
      real(c_double), asynchronous :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_ipiv, stride_b
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_cgesv_strided_batched(n, nrhs, a, lda, stride_a, ipiv, &
        stride_ipiv, b, ldb, stride_b, info, count, queue) bind(c)
      import
      integer(c_int), value :: n, nrhs, lda, ldb, count
      complex(c_float_complex), asynchronous :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_ipiv, stride_b
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgesv_strided_batched(n, nrhs, a, lda, stride_a, ipiv, &
        stride_ipiv, b, ldb, stride_b, info, count, queue) bind(c)
      import
      integer(c_int), value :: n, nrhs, lda, ldb, count
      complex(c_double_complex), asynchronous :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_ipiv, stride_b
      integer(c_int), asynchronous :: ipiv(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_sgels_strided_batched(trans, m, n, nrhs, a, lda, stride_a, b, &
        ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, nrhs, lda, ldb, count
      real(c_float), asynchronous :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_dgels_strided_batched(trans, m, n, nrhs, a, lda, stride_a, b, &
        ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, nrhs, lda, ldb, count
      real(c_double), asynchronous :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_cgels_strided_batched(trans, m, n, nrhs, a, lda, stride_a, b, &
        ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, nrhs, lda, ldb, count
      complex(c_float_complex), asynchronous :: a(*), b(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_b
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zgels_strided_batched(trans, m, n, nrhs, a, lda, stride_a, b, &
        ldb, stride_b, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: trans
      integer(c_int), value :: m, n, nrhs, lda, ldb, count
      complex(c_double_complex), asynchronous :: a(*), b(*)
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

    integer(c_int) function sluice_cheev_strided_batched(jobz, uplo, n, a, lda, stride_a, w, &
        stride_w, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: jobz, uplo
      integer(c_int), value :: n, lda, count
      complex(c_float_complex), asynchronous :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_w
      real(c_float), asynchronous :: w(*)
      integer(c_int), asynchronous, optional :: info(*)
      type(sluice_queue), value :: queue
    end function

    integer(c_int) function sluice_zheev_strided_batched(jobz, uplo, n, a, lda, stride_a, w, &
        stride_w, info, count, queue) bind(c)
      import
      character(kind=c_char), value :: jobz, uplo
      integer(c_int), value :: n, lda, count
      complex(c_double_complex), asynchronous :: a(*)
      integer(c_ptrdiff_t), value :: stride_a, stride_w
      real(c_double), asynchronous :: w(*)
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
