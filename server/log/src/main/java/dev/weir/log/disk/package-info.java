/** Files, behind an interface whose fake can lose power. Every call here may block, so none belongs on a loop. */
@NullMarked
package dev.weir.log.disk;

import org.jspecify.annotations.NullMarked;
