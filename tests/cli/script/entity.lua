-- An animal in the stand-in game: the handle that a script gets, and a record of all that it was made to do.
local Package, Mountain = ...
local Entity = {}
local SECONDS_A_COST, LEG_ROW_COST = 0.64e-6, 4

local function between(value, low, high) return type(value) == 'number' and value >= low and value <= high end

local function finite(...)
    for i = 1, select('#', ...) do assert(between(select(i, ...), -1e8, 1e8), 'not a finite number') end
end

local function only_keys(given, allowed)
    for key in pairs(given) do assert(allowed:find(' ' .. key .. ' ', 1, true), 'unknown key ' .. key) end
end

local function read(path, textures, options)
    only_keys(options, ' aim_rig ground_rig paw_texture snow_sound snow_coat snow_textures blend_duration ')
    local model, coats = Package.model(path), options.snow_textures
    assert(#textures == model.sections, 'one texture a section')
    assert(not options.snow_coat or model.sections >= 3, 'snow needs three sections')
    assert(not coats or options.snow_coat and between(#coats, 2, 16), 'snow needs 2 to 16 coats')
    for _, list in ipairs({ textures, coats or {}, { options.paw_texture } }) do
        for _, texture in ipairs(list) do assert(Package.asset(texture):sub(2, 4) == 'PNG', 'not a PNG') end
    end
    if options.aim_rig then Package.rig(options.aim_rig, 'skieo-aim-rig') end
    local rig = options.ground_rig and Package.rig(options.ground_rig, 'skieo-ground-rig')
    local cost = model.vertices
    for _, paw in ipairs(rig and rig.paws or {}) do cost = cost + LEG_ROW_COST * #paw.vertices end
    return {
        name = textures[1]:match('^Assets/([^/]+)/'), model = path, options = options, clips = model.clips, rig = rig,
        pose_seconds = cost * SECONDS_A_COST, poses = {}, track = {}, snow = 0, gaze = 0, flakes = 0,
        is_lifted_by_snow = not options.snow_coat, -- the game's other material does that
    }
end

local function check_paws(game, rig, clip, x, y, yaw)
    local gait = rig.clips[clip]
    local swing = gait.stride and gait.stride * gait.stance / 2 or 0
    local cos, sin = math.cos(math.rad(yaw)), math.sin(math.rad(yaw))
    for _, paw in ipairs(rig.paws) do
        for side = -1, 1, 2 do
            local forward, right = paw.rest[1] + side * swing, paw.rest[2]
            assert(game:inside(x + forward * cos - right * sin, y + forward * sin + right * cos), 'paw off the map')
        end
    end
end

-- What a click shows, within the game's limits in bytes.
local function card(provider)
    local function text(value, most) assert(type(value) == 'string' and #value <= most, 'bad text on a card') end
    local shown = provider()
    text(shown.title, 96)
    text(shown.subtitle or '', 96)
    text(shown.note or '', 512)
    assert(#shown.properties <= 4, 'too many properties on a card')
    for _, property in ipairs(shown.properties) do
        text(property.label, 64)
        text(property.value, 128)
    end
    return shown
end

function Entity.spawn(game, path, textures, options)
    local entity, handle = read(path, textures, options), {}
    -- A map that loads paused still needs its animals put in place, once.
    local function running() assert(not game.paused or #entity.poses == 0, 'an animal moved during a pause') end

    function handle:place(x, y, z, yaw, pitch, roll)
        running()
        finite(x, y, z, yaw, pitch, roll)
        entity.x, entity.y, entity.z, entity.yaw, entity.pitch, entity.roll = x, y, z, yaw, pitch, roll
    end
    function handle:pose(clip, seconds, x, y, z, yaw, pitch, roll, support)
        assert(entity.clips[clip], 'no such clip')
        only_keys(support, ' jump emit dt adapt ')
        local jump = support.jump or 0
        assert(between(seconds, 0, 1e8) and between(jump, 0, 150), 'bad seconds or jump')
        assert(between(support.dt or 0, 0, 1) and between(support.adapt or 0, 0, 1), 'bad dt or adapt')
        assert(game:inside(x, y), 'the animal is off the map')
        if entity.rig then -- the game finds the height itself, and lets the paws sink into fresh snow
            check_paws(game, entity.rig, clip, x, y, yaw)
            z = Mountain.surface(game, x, y) - math.min(game.fresh_cm * 0.85, entity.rig.leg_height_cm + 8) + jump
            roll = 0
        end
        self:place(x, y, z, yaw, pitch, roll)
        entity.clip, entity.silent = clip, false
        table.insert(entity.poses, { time = game.seconds, clip = clip, seconds = seconds, x = x, y = y, z = z,
            yaw = yaw, jump = jump, adapt = support.adapt })
        game.frame_poses, game.busy_seconds = game.frame_poses + 1, game.busy_seconds + entity.pose_seconds
        if game.stray_prints and entity.rig and support.emit and #entity.poses % 100 == 0 then
            error('a pawprint is a metre from its paw', 0)
        end
        return { z = z, pitch = pitch, roll = roll, contacts = {} }
    end
    function handle:look_at(x, y, z, weight, dt)
        running()
        assert(options.aim_rig, 'look_at needs an aim rig')
        finite(x, y, z)
        assert(between(weight, 0, 1) and between(dt, 0, 0.25), 'bad weight or dt')
        entity.gaze = weight
    end
    function handle:inspect(provider)
        assert(not entity.click, 'one card an entity')
        function entity.click() return card(provider) end
    end
    function handle:pause() entity.silent = true end
    if options.snow_coat then
        function handle:snow(amount, shake_seconds)
            running()
            assert(between(amount, 0, 1), 'snow is 0 to 1')
            entity.snow = amount
            if between(shake_seconds, 0.65, 1.4) then entity.flakes = entity.flakes + 1 end
        end
    end
    return entity, handle
end

return Entity
