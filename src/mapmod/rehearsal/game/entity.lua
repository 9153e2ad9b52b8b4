-- An animal in the stand-in game: the handle that a script gets, and what it was made to do.
local Mountain = ...
local Entity = {}
-- What things take the game, in seconds.
local A_VERTEX, A_BYTE_LOADED, LEG_ROW_VERTICES = 0.64e-6, 0.04e-6, 4
local USUAL_FADE = 0.24
local LEGS_WITHIN, LEGS_UNDER = 1000, 3 -- legs are bent only this near to the camera, and if they sink less than this

-- Blames the line of the script that called the handle.
local function need(holds, fault)
    if not holds then error(fault, 3) end
end

local function between(value, low, high) return type(value) == 'number' and value >= low and value <= high end

local function are_finite(a, b, c, d, e, f)
    local ok, sum = pcall(function() return math.abs(a) + math.abs(b) + math.abs(c) + math.abs(d or 0) + math.abs(e or 0) + math.abs(f or 0) end)
    return ok and sum < 1e8
end

-- The game reads each file once a map.
local function load_file(game, package, path)
    local bytes, key = package.asset(path), package.manifest.id .. path
    if not game.loaded[key] then game:spend(#bytes * A_BYTE_LOADED) end
    game.loaded[key] = true
    return bytes
end

local function read(game, package, path, textures, options)
    load_file(game, package, path)
    local model, coats = package.model(path), options.snow_textures
    assert(#textures == model.sections, 'a model needs one texture a section')
    assert(not options.snow_coat or model.sections >= 3, 'snow needs three sections')
    assert(not coats or options.snow_coat and between(#coats, 2, 16), 'snow needs 2 to 16 coats')
    assert(between(options.blend_duration or USUAL_FADE, 0, 1), 'blend_duration is 0 to 1')
    for _, list in ipairs({ textures, coats or {}, { options.paw_texture } }) do
        for _, texture in ipairs(list) do assert(load_file(game, package, texture):sub(2, 4) == 'PNG', texture .. ' is not a PNG') end
    end
    if options.aim_rig then package.rig(options.aim_rig, 'skieo-aim-rig') end
    local rig, leg_rows = options.ground_rig and package.rig(options.ground_rig, 'skieo-ground-rig'), 0
    for _, paw in ipairs(rig and rig.paws or {}) do leg_rows = leg_rows + #paw.vertices end
    return {
        name = textures[1]:match('^Assets/([^/]+)/') or path:match('([^/]*)%.skan$') or path, mod = package.manifest.id,
        path = path, model = model, options = options, clips = model.clips, rig = rig, leg_rows = leg_rows,
        pose_count = 0, weight = 1, snow = 0, gaze = 0, flakes = 0,
        is_lifted_by_snow = not options.snow_coat, -- the game's other material does that
    }
end

-- How deep the game lets the paws into fresh snow.
function Entity.sinking(game, rig) return math.min(game.fresh_cm * 0.85, rig.leg_height_cm + 8) end

-- The height and the pitch that the game gives an animal with a ground rig. Nothing if a paw is off the map.
local function stand(game, rig, clip, x, y, yaw)
    local gait = rig.clips[clip]
    local swing = gait.stride and gait.stride * gait.stance / 2 or 0
    local cos, sin = math.cos(math.rad(yaw)), math.sin(math.rad(yaw))
    local height, rise, length = 0, 0, 0
    for _, paw in ipairs(rig.paws) do
        local forward, right = paw.rest[1], paw.rest[2]
        local paw_x, paw_y = x + forward * cos - right * sin, y + forward * sin + right * cos
        if not (game:inside(paw_x + swing * cos, paw_y + swing * sin) and game:inside(paw_x - swing * cos, paw_y - swing * sin)) then return end
        local z, sign = Mountain.surface(game, paw_x, paw_y), forward > 0 and 1 or -1
        height, rise, length = height + z / 4, rise + z * sign, length + forward * sign
    end
    return height - Entity.sinking(game, rig), math.deg(math.atan(rise, length))
end

local function bends_legs(game, entity, adapt, x, y, z)
    if not entity.rig or adapt then return (adapt or 0) > 0 end
    local camera = game.camera
    local is_near = camera and (camera.x - x) ^ 2 + (camera.y - y) ^ 2 + (camera.z - z) ^ 2 < LEGS_WITHIN ^ 2
    return is_near and game.fresh_cm * 0.85 < LEGS_UNDER
end

-- `weight` is the new clip's share of what is shown. The rest is the pose at which the clip changed, held still.
local function fade(entity, clip, elapsed)
    local duration = entity.options.blend_duration or USUAL_FADE
    entity.faded = entity.clip and entity.clip ~= clip and 0 or entity.faded and entity.faded + elapsed
    local t = entity.faded and duration > 0 and math.min(entity.faded / duration, 1) or 1
    entity.clip, entity.weight = clip, t * t * t * (10 - 15 * t + 6 * t * t)
end

-- What a click shows, within the game's limits in bytes.
local function card(provider)
    local function text(value, most)
        if type(value) ~= 'string' or #value > most then error(('a card has text that is missing, or over %d bytes'):format(most), 0) end
    end
    local shown = provider()
    text(shown.title, 96)
    text(shown.subtitle or '', 96)
    text(shown.note or '', 512)
    shown.properties = shown.properties or {}
    if #shown.properties > 4 then error('a card has more than four properties', 0) end
    for _, property in ipairs(shown.properties) do
        text(property.label, 64)
        text(property.value, 128)
    end
    return shown
end

function Entity.spawn(game, package, path, textures, options)
    local entity, handle = read(game, package, path, textures, options or {}), {}

    local function put(x, y, z, yaw, pitch, roll)
        -- A map that loads paused still needs its animals put in place, once.
        if game.paused and game.ready and (entity.pose_count > 1 or entity.posed_at ~= game.seconds) then game.moved_in_pause = true end
        entity.x, entity.y, entity.z, entity.yaw, entity.pitch, entity.roll = x, y, z, yaw, pitch or 0, roll or 0
    end
    function handle:place(x, y, z, yaw, pitch, roll)
        need(yaw and are_finite(x, y, z, yaw, pitch, roll), 'place needs ordinary numbers')
        put(x, y, z, yaw, pitch, roll)
    end
    function handle:pose(clip, seconds, x, y, z, yaw, pitch, roll, support)
        support = support or {}
        local jump, elapsed = support.jump or 0, support.dt or math.min(game.seconds - (entity.posed_at or game.seconds), 1)
        need(entity.clips[clip], ('%s has no clip `%s`'):format(entity.name, tostring(clip)))
        need(yaw and are_finite(x, y, z, yaw, pitch, roll) and between(seconds, 0, 1e8), 'pose needs ordinary numbers, and no time under 0')
        need(between(jump, 0, 150) and between(elapsed, 0, 1) and between(support.adapt or 0, 0, 1), 'jump is 0 to 150; dt and adapt are 0 to 1')
        if entity.rig then
            z, pitch = stand(game, entity.rig, clip, x, y, yaw)
            need(z, 'a paw is off the map')
            z, roll = z + jump, 0
        end
        fade(entity, clip, elapsed)
        entity.pose_count, entity.posed_at, entity.silent = entity.pose_count + 1, game.seconds, false
        put(x, y, z, yaw, pitch, roll)
        local leg_rows = bends_legs(game, entity, support.adapt, x, y, z) and entity.leg_rows or 0
        game:spend_on_pose((entity.model.vertices + LEG_ROW_VERTICES * leg_rows) * A_VERTEX)
        game:on_pose(entity, seconds, support)
        return { z = z, pitch = pitch or 0, roll = roll or 0, contacts = {} }
    end
    function handle:look_at(x, y, z, weight, elapsed)
        need(entity.options.aim_rig, 'look_at needs an aim rig')
        need(between(weight, 0, 1) and between(elapsed, 0, 0.25), 'the weight of look_at is 0 to 1, and its dt 0 to 0.25')
        need(weight == 0 or are_finite(x, y, z), 'look_at needs ordinary numbers')
        entity.gaze, entity.looks_at = weight, { x = x, y = y, z = z }
    end
    function handle:inspect(provider)
        need(type(provider) == 'function' and not entity.click, 'an entity takes one function for its card')
        function entity.click() return card(provider) end
    end
    function handle:pause() entity.silent = true end
    if entity.options.snow_coat then
        function handle:snow(amount, shake_seconds)
            need(between(amount, 0, 1), 'snow is 0 to 1')
            entity.snow = amount
            if between(shake_seconds, 0.65, 1.4) then entity.flakes = entity.flakes + 1 end
        end
    end
    return entity, handle
end

return Entity
