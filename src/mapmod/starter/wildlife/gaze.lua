-- Where the eyes go: to a threat, or from one thing to another. The camera gets a glance now and then.
local Maths = require('wildlife.maths')
local Gaze = {}

local SEEN_WITHIN, NOTICES_CAMERA_WITHIN = 1200, 600
local CAMERA_SHARE, WIDEST_GLANCE = 0.2, 50

-- It draws on the view's own generator, so that where the camera is changes nothing in the animal's life.
local function next_glance(animal, view)
    local may_notice = view.distance < NOTICES_CAMERA_WITHIN and not (view.glance and view.glance.at_camera)
    if may_notice and Maths.random(view, 0, 1) < CAMERA_SHARE then return { at_camera = true, left = Maths.random(view, 0.5, 1) } end
    local widest = animal.goal and WIDEST_GLANCE / 3 or WIDEST_GLANCE
    return { aside = Maths.random(view, -widest, widest), height = Maths.random(view, 0, 1.3), left = Maths.random(view, 0.8, 3) }
end

local function target(world, animal, view, elapsed)
    if view.distance > SEEN_WITHIN or animal.activity == 'sleep' then return nil end
    if animal.activity == 'watch' and animal.threat then return { x = animal.threat.x, y = animal.threat.y, z = animal.z + 150 } end
    if not view.glance or view.glance.left <= 0 then view.glance = next_glance(animal, view) end
    local glance = view.glance
    glance.left = glance.left - elapsed
    if glance.at_camera then return world.now.camera end
    local place = Maths.ahead(animal, animal.yaw + glance.aside, 4 * animal.kind.length)
    place.z = animal.z + glance.height * animal.kind.height
    return place
end

function Gaze.aim(world, animal, elapsed)
    local view = animal.view
    local at = target(world, animal, view, elapsed)
    view.handle:look_at((at or animal).x, (at or animal).y, (at or animal).z, at and 1 or 0, math.min(elapsed, 0.25))
end

return Gaze
