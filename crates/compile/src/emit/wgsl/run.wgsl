fn take_run(workgroup: vec3i, local: vec3i) {
    var step = 0;
    loop {
        take(place_of(workgroup, local, step));
        step++;
        if step == RUN {
            break;
        }
    }
}
