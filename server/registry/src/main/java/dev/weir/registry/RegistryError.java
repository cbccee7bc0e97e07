package dev.weir.registry;

/** Confluent's error codes. The first three digits are the HTTP status. */
enum RegistryError {
    BAD_REQUEST(400),
    FORBIDDEN(40301),
    NO_SUCH_PATH(404),
    SUBJECT_NOT_FOUND(40401),
    VERSION_NOT_FOUND(40402),
    SCHEMA_NOT_FOUND(40403),
    SUBJECT_SOFT_DELETED(40404),
    SUBJECT_NOT_SOFT_DELETED(40405),
    VERSION_SOFT_DELETED(40406),
    VERSION_NOT_SOFT_DELETED(40407),
    NO_SUBJECT_CONFIG(40408),
    NO_SUBJECT_MODE(40409),
    WRONG_METHOD(405),
    INCOMPATIBLE(409),
    INVALID_SCHEMA(42201),
    INVALID_VERSION(42202),
    INVALID_CONFIG(42203),
    INVALID_MODE(42204),
    NOT_PERMITTED(42205),
    REFERENCE_EXISTS(42206),
    INVALID_SUBJECT(42208),
    STORE_FAILED(50001),
    TIMED_OUT(50002);

    final int code;

    RegistryError(int code) {
        this.code = code;
    }

    int status() {
        return code < 1000 ? code : code / 100;
    }

    Refusal because(String message) {
        return new Refusal(this, message);
    }

    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final RegistryError error;

        private Refusal(RegistryError error, String message) {
            super(message, null, false, false);
            this.error = error;
        }
    }
}
