package dev.weir.systemtests;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import dev.weir.harness.Checkout;
import dev.weir.pipeline.api.Internal;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The packages that docs/guides/embedding.md calls public. */
class PublicApiTest {
    private static final Set<String> PACKAGES = Set.of(
            "dev.weir.embedded",
            "dev.weir.embedded.junit",
            "dev.weir.pipeline",
            "dev.weir.pipeline.api",
            "dev.weir.bloblang");

    private static Stream<JavaClass> types() {
        return ArchitectureTest.PRODUCT.stream()
                .filter(type -> PACKAGES.contains(type.getPackageName()) && isVisible(type));
    }

    private static boolean isVisible(JavaClass type) {
        return isPublic(type)
                && type.getEnclosingClass().map(PublicApiTest::isVisible).orElse(true);
    }

    private static boolean isPublic(HasModifiers declaration) {
        return declaration.getModifiers().contains(JavaModifier.PUBLIC);
    }

    /** The shaded jar relocates most libraries, and JUnit and SLF4J are among those that it does not. */
    private static boolean isStable(JavaClass type) {
        return type.isPrimitive()
                || type.getPackageName().matches("(java|org\\.junit|org\\.slf4j)(\\..*)?")
                || (PACKAGES.contains(type.getPackageName()) && isVisible(type));
    }

    @Test
    void theManualNamesEveryPublicType() throws IOException {
        String page = Files.readString(Checkout.root().resolve("docs/guides/embedding.md"));
        List<String> named = page.lines()
                .filter(line -> line.startsWith("| `dev.weir."))
                .flatMap(row -> Pattern.compile("`([A-Z]\\w+)`")
                        .matcher(row)
                        .results()
                        .map(name -> row.split("`", 3)[1] + "." + name.group(1)))
                .toList();

        assertThat(types().filter(JavaClass::isTopLevelClass).map(JavaClass::getName))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(named);
    }

    @Test
    void noSignatureHasAnInternalOrRelocatedType() {
        List<JavaMember> members = types().flatMap(type -> type.getMembers().stream())
                .filter(member -> isPublic(member) && !member.isAnnotatedWith(Internal.class))
                .toList();

        assertThat(members).isNotEmpty();
        assertThat(members.stream()
                        .filter(member ->
                                !member.getAllInvolvedRawTypes().stream().allMatch(PublicApiTest::isStable))
                        .map(JavaMember::getFullName))
                .isEmpty();
    }

    @Test
    void connectorsUseNothingThatAPlugInCouldNot() {
        noClasses()
                .that()
                .resideInAPackage("dev.weir.connectors..")
                .should()
                .dependOnClassesThat(describe(
                        "are internal to another module",
                        (JavaClass type) -> type.getPackageName()
                                        .matches("dev\\.weir\\.(?!connectors|consumer|http|oauth|pem|schemas).*")
                                && !PACKAGES.contains(type.getPackageName())))
                .orShould()
                .accessTargetWhere(describe(
                        "it is @Internal",
                        (JavaAccess<?> access) -> access.getTarget().isAnnotatedWith(Internal.class)))
                .check(ArchitectureTest.PRODUCT);
    }
}
