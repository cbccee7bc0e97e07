package dev.weir.broker;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The broker cannot start. The message is one line for the operator, and names the cause. */
public final class StartupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StartupException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    static StartupException of(Throwable failure) {
        if (failure instanceof StartupException already) {
            return already;
        }
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        }
        return new StartupException(describe(failure), failure);
    }

    /** The JDK's file exceptions often have only a path for a message. */
    private static String describe(Throwable failure) {
        if (failure instanceof AccessDeniedException denied) {
            return "no permission to use " + denied.getFile();
        }
        if (failure instanceof FileAlreadyExistsException exists) {
            return exists.getFile() + " is not a directory";
        }
        if (failure instanceof NoSuchFileException missing) {
            return missing.getFile() + " does not exist and cannot be created";
        }
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }
}
