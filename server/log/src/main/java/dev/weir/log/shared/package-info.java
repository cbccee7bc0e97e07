/**
 * Lets heavy traffic reach the disk once. A large batch stays where the journal wrote it, and its segment's file has a hole
 * and a reference in its place. The journal file gets a second name beside the segments, and is then a <em>shared file</em>.
 * {@link dev.weir.log.shared.ReferringDisk} hides all this from whoever reads or repairs a segment. Everything here blocks.
 */
@NullMarked
package dev.weir.log.shared;

import org.jspecify.annotations.NullMarked;
