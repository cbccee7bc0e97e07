package dev.weir.broker.access;

import dev.weir.broker.access.sasl.PasswordHashes;
import dev.weir.broker.access.store.AccessRecords;
import dev.weir.broker.access.store.UserCredentials;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.ClientLogin;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.log.table.TableChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialUpsertion;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData.AlterUserScramCredentialsResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.jspecify.annotations.Nullable;

/**
 * AlterUserScramCredentials 0. A user's changes are made together or not at all. The salted password that arrives is enough
 * to log in, so only the keys derived from it are kept.
 */
record AlterUsersHandler(MetadataController controller) implements ApiHandler<AlterUserScramCredentialsRequestData> {
    private static final int MAX_USERS = 100_000;
    private static final int MAX_NAME_LENGTH = 256;
    private static final int MAX_SALT_BYTES = 256;

    /** With no upsertion, it is a deletion. */
    private record Change(byte mechanism, @Nullable ScramCredentialUpsertion upsertion) {}

    @Override
    public ApiSpec<AlterUserScramCredentialsRequestData> spec() {
        return ApiSpec.of(ApiKeys.ALTER_USER_SCRAM_CREDENTIALS, AlterUserScramCredentialsRequestData.class, 0, 0);
    }

    @Override
    public void handle(AlterUserScramCredentialsRequestData request, RequestExchange exchange) {
        Map<String, List<Change>> byUser = new LinkedHashMap<>();
        Function<String, List<Change>> changesOf = name -> byUser.computeIfAbsent(name, unused -> new ArrayList<>());
        request.deletions().forEach(asked -> changesOf.apply(asked.name()).add(new Change(asked.mechanism(), null)));
        request.upsertions().forEach(asked -> changesOf.apply(asked.name()).add(new Change(asked.mechanism(), asked)));
        Map<String, ApiError> refusals = new HashMap<>();
        controller.changeAccess(current -> plan(byUser, current.users(), refusals), stored -> {
            var response = new AlterUserScramCredentialsResponseData();
            for (String name : byUser.keySet()) {
                ApiError error = refusals.getOrDefault(name, stored);
                response.results()
                        .add(new AlterUserScramCredentialsResult()
                                .setUser(name)
                                .setErrorCode(error.error().code())
                                .setErrorMessage(error.message()));
            }
            exchange.reply(response);
        });
    }

    private static List<TableChange> plan(
            Map<String, List<Change>> byUser, Map<String, UserCredentials> users, Map<String, ApiError> refusals) {
        List<TableChange> records = new ArrayList<>();
        byUser.forEach((name, changes) -> {
            try {
                ApiError misnamed = checkName(name);
                if (misnamed.isFailure()) {
                    throw misnamed.exception();
                }
                if (!users.containsKey(name) && users.size() + records.size() >= MAX_USERS) {
                    throw Errors.POLICY_VIOLATION.exception("There may be " + MAX_USERS + " users.");
                }
                records.add(AccessRecords.putUser(
                        name, applyChanges(users.getOrDefault(name, UserCredentials.NEW), changes)));
            } catch (ApiException refusal) {
                refusals.put(name, ApiError.fromThrowable(refusal));
            }
        });
        return records;
    }

    static ApiError checkName(String name) {
        boolean acceptable = !name.isEmpty()
                && name.length() <= MAX_NAME_LENGTH
                && name.chars().noneMatch(Character::isISOControl)
                && !Set.of("*", ClientLogin.ANONYMOUS).contains(name);
        return acceptable
                ? ApiError.NONE
                : new ApiError(
                        Errors.UNACCEPTABLE_CREDENTIAL,
                        "A user's name has 1 to " + MAX_NAME_LENGTH + " printable characters, and is neither * nor "
                                + ClientLogin.ANONYMOUS + ".");
    }

    private static UserCredentials applyChanges(UserCredentials before, List<Change> changes) {
        UserCredentials user = before;
        Set<ScramMechanism> seen = new HashSet<>();
        for (Change change : changes) {
            ScramMechanism mechanism = UserCredentials.mechanism(change.mechanism())
                    .orElseThrow(() -> Errors.UNSUPPORTED_SASL_MECHANISM.exception("Unknown SCRAM mechanism."));
            if (!seen.add(mechanism)) {
                throw Errors.DUPLICATE_RESOURCE.exception("The request changes one credential twice.");
            }
            if (change.upsertion() == null && !user.credentials().containsKey(mechanism)) {
                throw Errors.RESOURCE_NOT_FOUND.exception(
                        "The user has no credential for " + mechanism.mechanismName() + ".");
            }
            user = user.with(
                    mechanism, change.upsertion() == null ? null : credentialOf(mechanism, change.upsertion()));
        }
        return user;
    }

    private static ScramCredential credentialOf(ScramMechanism mechanism, ScramCredentialUpsertion asked) {
        if (asked.iterations() < mechanism.minIterations() || asked.iterations() > mechanism.maxIterations()) {
            throw Errors.UNACCEPTABLE_CREDENTIAL.exception("The iterations must be from %d to %d."
                    .formatted(mechanism.minIterations(), mechanism.maxIterations()));
        }
        if (asked.salt().length == 0 || asked.salt().length > MAX_SALT_BYTES || asked.saltedPassword().length == 0) {
            throw Errors.UNACCEPTABLE_CREDENTIAL.exception(
                    "A credential needs a salted password, and a salt of 1 to " + MAX_SALT_BYTES + " bytes.");
        }
        return PasswordHashes.formatter(mechanism)
                .generateCredential(asked.salt(), asked.saltedPassword(), asked.iterations());
    }
}
