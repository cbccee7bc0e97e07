package dev.weir.tier.store;

import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.services.s3.model.S3Error;

/** Puts the SDK's failures into one line each, and tells refusals from outages. */
final class S3Faults {
    private static final int SERVER_ERRORS = 500;

    private S3Faults() {}

    static StoreException of(String doing, S3Error error) {
        return fault(
                error.code().equals("AccessDenied") ? StoreException.Reason.REFUSED : StoreException.Reason.DOWN,
                doing,
                error.code(),
                null);
    }

    static StoreException of(String doing, RuntimeException failure) {
        if (failure instanceof AwsServiceException answer) {
            AwsErrorDetails details = answer.awsErrorDetails();
            String code = details == null || details.errorCode() == null
                    ? "status " + answer.statusCode()
                    : details.errorCode();
            String text = details == null || details.errorMessage() == null
                    ? code
                    : details.errorMessage() + " (" + code + ")";
            StoreException.Reason reason = answer.isThrottlingException() || code.equals("RequestTimeout")
                    ? StoreException.Reason.SLOW
                    : answer.statusCode() >= SERVER_ERRORS ? StoreException.Reason.DOWN : StoreException.Reason.REFUSED;
            return fault(reason, doing, text, failure);
        }
        if (String.valueOf(failure.getMessage()).contains("Unable to load credentials")) {
            return fault(
                    StoreException.Reason.REFUSED,
                    doing,
                    "there are no AWS credentials. Give AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, a profile or a role",
                    failure);
        }
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        boolean slow = root instanceof SocketTimeoutException || failure instanceof ApiCallAttemptTimeoutException;
        String text = root instanceof UnknownHostException
                ? "the host " + root.getMessage() + " is unknown"
                : String.valueOf(root.getMessage());
        return fault(slow ? StoreException.Reason.SLOW : StoreException.Reason.DOWN, doing, text, failure);
    }

    private static StoreException fault(
            StoreException.Reason reason, String doing, String text, @Nullable Throwable cause) {
        return new StoreException(reason, "cannot " + doing + ": " + text, cause);
    }
}
