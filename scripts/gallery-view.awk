# Chooses a camera for scripts/gallery: on the ground, with nothing in its face, living things in
# the middle distance or the sea beyond, and the afternoon sun behind it or to one side.
# Reads each block id's kind, then level squares of ids: at the eye, in the ground, and in the sea.
# Prints the offsets along x and z from the squares' middle, and the yaw.
FNR == 1 { file++ }
file == 1 { kinds[FNR - 1] = $1 }
file == 2 { for (x = 1; x <= NF; x++) eye[FNR * 1000 + x] = kinds[$x]; middle = (NF + 1) / 2 }
file == 3 { for (x = 1; x <= NF; x++) ground[FNR * 1000 + x] = kinds[$x] }
file == 4 { for (x = 1; x <= NF; x++) sea[FNR * 1000 + x] = kinds[$x] }

function ray(x, z, degrees,    east, south, distance, cell, kind) {
    east = sin(degrees / 57.3)
    south = -cos(degrees / 57.3)
    for (distance = 0; distance < 44; distance++) {
        cell = int(z + south * distance + 0.5) * 1000 + int(x + east * distance + 0.5)
        kind = eye[cell]
        if (kind == "ground") return (distance - 40) / 14
        if (kind == "alive") return distance < 16 ? (distance - 12) / 3 : 1.5
    }
    return sea[cell] == "liquid" && kind == "air" ? 1.7 : 0.4
}

END {
    for (z = middle - 60; z <= middle + 60; z += 5) for (x = middle - 60; x <= middle + 60; x += 5) {
        for (turn = 0; turn < 360; turn += 5) rays[turn] = ray(x, z, turn)
        for (yaw = 0; yaw < 360; yaw += 15) {
            score = 3 * cos((yaw - 60) / 57.3) - (ground[z * 1000 + x] == "ground" ? 0 : 12)
            for (turn = -45; turn <= 45; turn += 5) score += rays[(yaw + turn + 360) % 360]
            if (view == "" || score > best) {
                best = score
                view = (x - middle) " " (z - middle) " " yaw
            }
        }
    }
    print view
}
