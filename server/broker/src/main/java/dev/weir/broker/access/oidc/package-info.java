/** Checks tokens against an OpenID Connect provider. Keys are fetched on a thread of their own, and no caller waits for it. */
@NullMarked
package dev.weir.broker.access.oidc;

import org.jspecify.annotations.NullMarked;
